package io.jfabric.tools.picture;

import io.jfabric.core.observe.OperationView;
import io.jfabric.tools.watch.Listener;
import io.jfabric.tools.watch.Post;
import io.jfabric.tools.watch.Wait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the pictures show of one run. Its size is bounded, however long the run. Thread-safe. */
public final class Recording implements Listener {
  static final int PAGE_RANKS = 64;
  static final int MATRIX_SIDE = 128;
  private static final int PAGE_CAPACITY = 120_000;
  private static final int TRACE_CAPACITY = 1_000_000;
  private static final int MAX_PAIRS = 1 << 20;

  record Pair(int waiter, int awaited) {}

  record Mark(String text, long nanos) {}

  /** A thread's present wait. The simulator and the core each tell of some. */
  private static final class Strand {
    final int rank;
    final int number;
    @Nullable Wait wait;
    @Nullable String blockedFor;
    long blockedNanos;
    int peer = Post.ANY;

    /** Polls follow each other closely, and make one span together. */
    @Nullable String pausedFor;

    long pausedNanos;
    long resumedNanos;

    Strand(int rank, int number) {
      this.rank = rank;
      this.number = number;
    }
  }

  final int ranks;
  final int ranksPerCell;
  final long[][] bytesByCell;
  final long[] countsBySizeClass = new long[Long.SIZE + 1];
  final long[] computingNanos;
  final long[] waitingNanos;
  final long[] endNanosByRank;
  final Map<Pair, Long> nanosByPair = new HashMap<>();
  final Map<Integer, List<String>> threadNames = new TreeMap<>();
  final List<Mark> faults = new ArrayList<>();
  final Timeline page;
  final Timeline trace;
  long messages;
  long bytes;
  long endNanos;
  boolean dropsPairs;

  private final Map<Thread, Strand> strands = new LinkedHashMap<>();
  private boolean over;

  /** A trace holds every rank, and so takes much more memory than the page alone. */
  public Recording(int ranks, boolean traced) {
    this.ranks = ranks;
    ranksPerCell = Math.ceilDiv(ranks, MATRIX_SIDE);
    int side = Math.ceilDiv(ranks, ranksPerCell);
    bytesByCell = new long[side][side];
    computingNanos = new long[ranks];
    waitingNanos = new long[ranks];
    endNanosByRank = new long[ranks];
    page = new Timeline(Math.min(ranks, PAGE_RANKS), PAGE_CAPACITY);
    trace = new Timeline(traced ? ranks : 0, TRACE_CAPACITY);
  }

  @Override
  public synchronized void matched(Post send, Post receive, long nanos) {
    arrived(send, send.rank, receive.rank, nanos);
  }

  @Override
  public synchronized void completed(Post post, OperationView view, boolean succeeded, long nanos) {
    if (post.partner() != Post.ANY) {
      strand(post.rank).peer = post.partner();
    }
    if (succeeded && post.peer != Post.ANY) {
      switch (post.verb) {
        case WRITE, ATOMIC -> arrived(post, post.rank, post.peer, nanos);
        case READ -> arrived(post, post.peer, post.rank, nanos);
        default -> {}
      }
    }
  }

  @Override
  public synchronized void waitBegan(Wait wait) {
    Strand strand = strand(wait.rank());
    endPause(strand);
    strand.wait = wait;
    strand.peer = Post.ANY;
  }

  @Override
  public synchronized void waitEnded(Wait wait, long nanos) {
    Strand strand = strand(wait.rank());
    strand.wait = null;
    waited(strand, wait::name, wait.startNanos(), nanos);
  }

  public synchronized void threadBlocked(int rank, String waitingFor, long nanos) {
    Strand strand = strand(rank);
    if (over || strand.wait != null || waitingFor.endsWith("computation")) {
      return;
    }
    if (!waitingFor.equals(strand.pausedFor) || strand.peer != Post.ANY) {
      endPause(strand);
      strand.peer = Post.ANY;
    }
    strand.blockedFor = waitingFor;
    strand.blockedNanos = nanos;
  }

  public synchronized void threadResumed(long nanos) {
    Strand strand = strands.get(Thread.currentThread());
    if (strand != null && !over) {
      resume(strand, nanos);
    }
  }

  public synchronized void threadEnded(int rank, long nanos) {
    if (!over) {
      endPause(strand(rank));
      strands.remove(Thread.currentThread());
      endNanosByRank[rank] = Math.max(endNanosByRank[rank], nanos);
    }
  }

  public synchronized void computed(int rank, long start, long end) {
    if (!over && end > start) {
      Strand strand = strand(rank);
      endPause(strand);
      computingNanos[rank] += end - start;
      span(strand, Timeline.Activity.COMPUTING, () -> "computing", Post.ANY, start, end);
    }
  }

  public synchronized void faulted(String text, long nanos) {
    faults.add(new Mark(text, nanos));
  }

  /** Ends the waits that never would have. */
  public synchronized void ended(long nanos) {
    for (Strand strand : strands.values()) {
      strand.peer = Post.ANY;
      resume(strand, nanos);
      endPause(strand);
      Wait wait = strand.wait;
      if (wait != null) {
        waited(strand, wait::name, wait.startNanos(), nanos);
      }
      endNanosByRank[strand.rank] = nanos;
    }
    endNanos = nanos;
    over = true;
  }

  private static void resume(Strand strand, long nanos) {
    if (strand.blockedFor != null) {
      if (strand.pausedFor == null) {
        strand.pausedFor = strand.blockedFor;
        strand.pausedNanos = strand.blockedNanos;
      }
      strand.resumedNanos = nanos;
      strand.blockedFor = null;
    }
  }

  private void endPause(Strand strand) {
    String pausedFor = strand.pausedFor;
    if (pausedFor != null) {
      waited(strand, () -> "waiting for " + pausedFor, strand.pausedNanos, strand.resumedNanos);
      strand.pausedFor = null;
    }
  }

  private void waited(Strand strand, Supplier<String> name, long start, long end) {
    if (end <= start) {
      return;
    }
    waitingNanos[strand.rank] += end - start;
    if (strand.peer != Post.ANY) {
      Pair pair = new Pair(strand.rank, strand.peer);
      if (nanosByPair.size() < MAX_PAIRS || nanosByPair.containsKey(pair)) {
        nanosByPair.merge(pair, end - start, Long::sum);
      } else {
        dropsPairs = true;
      }
    }
    span(strand, Timeline.Activity.WAITING, name, strand.peer, start, end);
  }

  private void span(
      Strand strand,
      Timeline.Activity activity,
      Supplier<String> name,
      int peer,
      long start,
      long end) {
    page.span(strand.rank, strand.number, activity, name, peer, start, end);
    trace.span(strand.rank, strand.number, activity, name, peer, start, end);
  }

  private void arrived(Post post, int from, int to, long nanos) {
    messages++;
    bytes += post.bytes;
    bytesByCell[from / ranksPerCell][to / ranksPerCell] += post.bytes;
    countsBySizeClass[Long.SIZE - Long.numberOfLeadingZeros(post.bytes)]++;
    page.message(post, from, to, nanos);
    trace.message(post, from, to, nanos);
  }

  private Strand strand(int rank) {
    return strands.computeIfAbsent(
        Thread.currentThread(),
        thread -> {
          List<String> names = threadNames.computeIfAbsent(rank, _ -> new ArrayList<>());
          names.add(thread.getName());
          return new Strand(rank, names.size() - 1);
        });
  }
}
