package io.jfabric.cli.perf;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;

/** {@code put}, {@code get}, {@code fetch-add} and {@code put-stream}. */
final class OneSided {
  private OneSided() {}

  /** Does all the work, and ends a phase by telling the target how many rounds it had. */
  static final class Initiator implements Workload {
    private final Plan.Test test;
    private final Port port;
    private final Pair pair;
    private final Peer peer;
    private final long key;
    private final MemorySegment out;
    private final MemorySegment in;
    private final MemorySegment note;
    private final Operation fetchAdd = Operation.create();
    private long rounds;

    Initiator(
        Plan.Test test,
        Port port,
        Pair pair,
        Peer peer,
        long key,
        MemorySegment out,
        MemorySegment in,
        MemorySegment note) {
      this.test = test;
      this.port = port;
      this.pair = pair;
      this.peer = peer;
      this.key = key;
      this.out = out;
      this.in = in;
      this.note = note;
    }

    @Override
    public void prepare(int phase) {
      rounds = 0;
      if (test != Plan.Test.FETCH_ADD) {
        Payload.fill(out, pair.rank(), phase);
        return;
      }
      for (long at = 0; at < out.byteSize(); at += Long.BYTES) {
        out.set(JAVA_LONG, at, 1);
      }
      fetchAdd.atomic(peer, key, 0, AtomicOperator.SUM, AtomicType.INT64).buffer(out).result(in);
    }

    @Override
    public void round() throws InterruptedException {
      switch (test) {
        case GET -> port.read(in, peer, key);
        case FETCH_ADD -> port.post(fetchAdd);
        default -> {
          for (int i = test.operationsPerRound(); i > 0; i--) {
            port.write(out, peer, key);
          }
        }
      }
      port.drain();
      rounds++;
    }

    @Override
    public void check(int phase) throws InterruptedException {
      if (test == Plan.Test.GET) {
        Payload.check(in, pair.other(), phase);
      } else if (test == Plan.Test.FETCH_ADD) {
        checkSums(in, rounds - 1);
      }
      note.set(JAVA_LONG, 0, rounds);
      port.send(note, peer, Messages.CONTROL);
      port.drain();
    }
  }

  /** Only makes progress, which a provider needs where it emulates remote access. */
  record Target(Plan.Test test, Port port, Pair pair, MemorySegment region, MemorySegment note)
      implements Workload {
    @Override
    public void prepare(int phase) {
      if (test == Plan.Test.GET) {
        Payload.fill(region, pair.rank(), phase);
      } else {
        region.fill((byte) 0);
      }
    }

    @Override
    public void round() {}

    @Override
    public void check(int phase) throws InterruptedException {
      port.receive(note, Messages.CONTROL);
      port.drain();
      if (test == Plan.Test.FETCH_ADD) {
        checkSums(region, note.get(JAVA_LONG, 0));
      } else if (test != Plan.Test.GET) {
        Payload.check(region, pair.other(), phase);
      }
    }
  }

  private static void checkSums(MemorySegment sums, long expected) {
    for (long at = 0; at < sums.byteSize(); at += Long.BYTES) {
      if (sums.get(JAVA_LONG, at) != expected) {
        throw new IllegalStateException(
            "after "
                + expected
                + " additions of 1, the sum at byte "
                + at
                + " is "
                + sums.get(JAVA_LONG, at));
      }
    }
  }
}
