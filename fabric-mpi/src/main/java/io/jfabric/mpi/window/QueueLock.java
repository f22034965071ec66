package io.jfabric.mpi.window;

import static io.jfabric.mpi.window.LockChannel.ANY_RANK;

import io.jfabric.AtomicOperator;
import io.jfabric.mpi.engine.Transfer;
import io.jfabric.mpi.window.LockChannel.Failed;
import io.jfabric.mpi.window.LockChannel.Notice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * One rank's side of a phase-fair reader-writer lock, which is one word at a target.
 *
 * <pre>
 * 63       42 41        21 20         0
 * |  readers |   writer   |    tail    |
 * </pre>
 *
 * <p>Writers form an MCS queue that ends at {@code tail}; {@code writer} is its head, which holds
 * the lock or waits for readers to leave. Both are a rank plus one, or zero. {@code readers} counts
 * those that hold the lock and those that wait for the head, and the latter get it before the next
 * writer does.
 *
 * <p>Taking or releasing a free lock is one atomic. Waiters sleep until a message from another user
 * of the lock, so the target takes no part. One thread at a time may use the exclusive mode.
 */
final class QueueLock {
  private static final int FIELD_BITS = 21;
  private static final long FIELD_MASK = (1L << FIELD_BITS) - 1;
  private static final int READERS_SHIFT = 2 * FIELD_BITS;
  private static final long ONE_READER = 1L << READERS_SHIFT;
  private static final int NOBODY = -1;

  static final int MAX_RANKS = (int) FIELD_MASK;

  // What a reader tells the writer, beside its rank.
  private static final long RELEASED = 0;
  private static final long WAITING = 1L << Integer.SIZE;
  private static final long WAITING_WITH_LOCKS = 2L << Integer.SIZE;

  /**
   * How long a writer that waits for readers keeps new ones out. The holders may be waiting for
   * those, which is likely if they hold other locks. It decides only who goes first.
   */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private static final Duration PATIENCE_WITH_LOCK_HOLDERS = Duration.ofMillis(1);

  private final LockChannel channel;
  private final int rank;

  /** The readers that have said that they wait for this writer. */
  private final List<Integer> waitingReaders = new ArrayList<>(0);

  QueueLock(LockChannel channel, int rank) {
    this.channel = channel;
    this.rank = rank;
  }

  void lockShared(String call, boolean holdsOtherLocks) throws Failed {
    int writer = writerOf(channel.add(call, ONE_READER));
    if (writer != NOBODY) {
      long state = holdsOtherLocks ? WAITING_WITH_LOCKS : WAITING;
      channel.send(call, Notice.FROM_READER, writer, state | rank);
      channel.receive(call, Notice.TO_READER, writer);
    }
  }

  void unlockShared(String call) throws Failed {
    int writer = writerOf(channel.add(call, -ONE_READER));
    if (writer != NOBODY) {
      channel.send(call, Notice.FROM_READER, writer, RELEASED | rank);
    }
  }

  void lockExclusive(String call) throws Failed {
    if (channel.update(call, AtomicOperator.SWAP_IF_EQUAL, 0, asWriter(rank) | asTail(rank)) == 0) {
      return;
    }
    int predecessor =
        tailOf(channel.update(call, AtomicOperator.MASKED_SWAP, FIELD_MASK, asTail(rank)));
    if (predecessor == NOBODY) {
      awaitReaders(call, readersOf(channel.add(call, asWriter(rank))));
    } else {
      channel.send(call, Notice.FROM_SUCCESSOR, predecessor, rank);
      awaitReaders(call, channel.receive(call, Notice.TO_SUCCESSOR, predecessor));
    }
  }

  /** Patience doubles whenever it runs out, so readers overtake a writer only a few times. */
  private void awaitReaders(String call, long readers) throws Failed {
    long holders = readers;
    long patienceFactor = 1;
    Duration patience = PATIENCE;
    while (holders > 0) {
      long[] notice = {0};
      Transfer receive = channel.startReceive(call, Notice.FROM_READER, notice);
      if (!waitingReaders.isEmpty()
          && !channel.await(call, receive, patience.multipliedBy(patienceFactor))) {
        holders += waitingReaders.size();
        admitReaders(call);
        patienceFactor *= 2;
        patience = PATIENCE;
      }
      channel.complete(call, receive);
      long state = notice[0] - (int) notice[0];
      if (state == RELEASED) {
        holders--;
      } else {
        waitingReaders.add((int) notice[0]);
        patience = state == WAITING_WITH_LOCKS ? PATIENCE_WITH_LOCK_HOLDERS : patience;
      }
    }
  }

  void unlockExclusive(String call) throws Failed {
    long alone = asWriter(rank) | asTail(rank);
    long word = alone + waitingReaders.size() * ONE_READER;
    // Each retry is for a rank that has begun to wait, so they are few.
    while (tailOf(word) == rank) {
      long expected = word;
      word = channel.update(call, AtomicOperator.SWAP_IF_EQUAL, expected, expected - alone);
      if (word == expected) {
        admitAllReaders(call, readersOf(word));
        return;
      }
    }
    int successor = (int) channel.receive(call, Notice.FROM_SUCCESSOR, ANY_RANK);
    long readers = readersOf(channel.add(call, asWriter(successor) - asWriter(rank)));
    admitAllReaders(call, readers);
    channel.send(call, Notice.TO_SUCCESSOR, successor, readers);
  }

  private void admitAllReaders(String call, long readers) throws Failed {
    while (waitingReaders.size() < readers) {
      waitingReaders.add((int) channel.receive(call, Notice.FROM_READER, ANY_RANK));
    }
    admitReaders(call);
  }

  private void admitReaders(String call) throws Failed {
    while (!waitingReaders.isEmpty()) {
      channel.send(call, Notice.TO_READER, waitingReaders.removeLast(), 0);
    }
  }

  private static long asTail(int rank) {
    return rank + 1L;
  }

  private static long asWriter(int rank) {
    return asTail(rank) << FIELD_BITS;
  }

  private static int tailOf(long word) {
    return (int) (word & FIELD_MASK) - 1;
  }

  private static int writerOf(long word) {
    return tailOf(word >>> FIELD_BITS);
  }

  private static long readersOf(long word) {
    return word >>> READERS_SHIFT;
  }
}
