package io.jfabric.testkit.explore;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.Capability;
import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.MPI;
import mpi.Request;
import mpi.Status;
import mpi.Win;

/** A small program, as a list of operations for each rank. A rank returns all that it has seen. */
record RandomProgram(Style style, List<List<Op>> ranks) {
  static final int ANY = -1;
  static final int SLOTS = 8;

  enum Style {
    BLOCKING,
    NONBLOCKING,
    POLLING,
    ATOMICS,
    LOCKS,
    FABRIC
  }

  enum Kind {
    SEND,
    SYNCHRONOUS_SEND,
    RECEIVE,
    START_SEND,
    START_RECEIVE,
    WAIT,
    WAIT_ANY,
    WAIT_SOME,
    TEST,
    TEST_ANY,
    TEST_ALL,
    SPIN_ON_ALL,
    PROBE,
    POLL_PROBE,
    SPIN_PROBE,
    BARRIER,
    SLEEP,
    /** Swaps the next two operations if the last value seen is odd. */
    BRANCH,
    FETCH_ADD,
    ADD,
    FETCH,
    LOCKED_ADD,
    LOCKED_FETCH,
    QUEUED_RECEIVE,
    READ_QUEUE
  }

  /** The value is a message's content, or a bit to add to the word {@code tag} of the peer. */
  record Op(Kind kind, int peer, int tag, int slot, int value) {
    Op(Kind kind) {
      this(kind, 0, 0, 0, 0);
    }
  }

  /** Sends and receives come in pairs, in an order that works unless a wildcard takes another. */
  static RandomProgram of(Style style, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int size = random.nextInt(3, 5);
    List<List<Op>> ranks =
        IntStream.range(0, size).<List<Op>>mapToObj(_ -> new ArrayList<>()).toList();
    int[] slots = new int[size];
    boolean starts = style == Style.NONBLOCKING || style == Style.POLLING;
    int steps = random.nextInt(3, starts ? 6 : 8);
    for (int value = 1; value <= steps; value++) {
      int to = random.nextInt(3) == 0 ? random.nextInt(size) : 0;
      int from = (to + random.nextInt(1, size)) % size;
      int tag = random.nextInt(4) / 3;
      if (random.nextInt(8) == 0) {
        ranks.get(from).add(new Op(Kind.SLEEP));
      }
      if ((style == Style.ATOMICS || style == Style.LOCKS) && random.nextInt(4) > 0) {
        Kind kind =
            style == Style.LOCKS
                ? pick(random, Kind.LOCKED_ADD, Kind.LOCKED_ADD, Kind.LOCKED_FETCH)
                : pick(random, Kind.FETCH_ADD, Kind.FETCH_ADD, Kind.ADD, Kind.FETCH);
        List<Op> own = ranks.get(random.nextInt(size));
        boolean repeats =
            (kind == Kind.FETCH || kind == Kind.LOCKED_FETCH)
                && own.stream().anyMatch(op -> op.kind == kind);
        if (!repeats) {
          own.add(new Op(kind, to, style == Style.LOCKS ? 0 : tag, 0, 1 << value));
        }
        continue;
      }
      Kind send =
          starts && random.nextInt(3) == 0
              ? Kind.START_SEND
              : style != Style.FABRIC && random.nextInt(8) == 0 ? Kind.SYNCHRONOUS_SEND : Kind.SEND;
      ranks
          .get(from)
          .add(new Op(send, to, tag, send == Kind.START_SEND ? slots[from]++ : 0, value));
      int source = random.nextInt(4) == 0 ? from : ANY;
      int wanted = random.nextInt(4) == 0 ? ANY : tag;
      List<Op> own = ranks.get(to);
      if (style == Style.POLLING && random.nextInt(3) == 0) {
        Kind probe = pick(random, Kind.PROBE, Kind.POLL_PROBE, Kind.SPIN_PROBE);
        own.add(new Op(probe, source, wanted, 0, 0));
      }
      Kind receive =
          starts && random.nextInt(3) > 0
              ? Kind.START_RECEIVE
              : style == Style.FABRIC && random.nextInt(4) > 0 ? Kind.QUEUED_RECEIVE : Kind.RECEIVE;
      own.add(new Op(receive, source, wanted, receive == Kind.RECEIVE ? 0 : slots[to]++, 0));
      if (style == Style.FABRIC && receive != Kind.RECEIVE && random.nextBoolean()) {
        own.add(new Op(Kind.READ_QUEUE));
      } else if (starts && random.nextInt(2) == 0) {
        int rank = random.nextBoolean() ? to : from;
        Kind kind =
            style == Style.NONBLOCKING
                ? pick(random, Kind.WAIT, Kind.WAIT_ANY, Kind.WAIT_SOME)
                : pick(random, Kind.TEST, Kind.TEST_ANY, Kind.TEST_ALL, Kind.SPIN_ON_ALL);
        ranks.get(rank).add(new Op(kind, 0, 0, random.nextInt(Math.max(1, slots[rank])), 0));
      } else if (style != Style.FABRIC && random.nextInt(10) == 0) {
        ranks.forEach(ops -> ops.add(new Op(Kind.BARRIER)));
      }
    }
    for (int rank = 0; rank < size; rank++) {
      finish(ranks.get(rank), style, slots[rank], random);
    }
    return new RandomProgram(style, ranks);
  }

  private static void finish(List<Op> ops, Style style, int slots, SplittableRandom random) {
    for (int at = ops.size() - 2; at > 0; at--) {
      if (isPlain(ops.get(at)) && isPlain(ops.get(at + 1)) && random.nextInt(3) == 0) {
        ops.add(at, new Op(Kind.BRANCH));
      }
    }
    long reads = ops.stream().filter(op -> op.kind == Kind.READ_QUEUE).count();
    for (int slot = 0; slot < slots - reads; slot++) {
      ops.add(new Op(style == Style.FABRIC ? Kind.READ_QUEUE : Kind.WAIT, 0, 0, slot, 0));
    }
  }

  private static boolean isPlain(Op op) {
    return op.kind == Kind.SEND || op.kind == Kind.RECEIVE;
  }

  private static Kind pick(SplittableRandom random, Kind... kinds) {
    return kinds[random.nextInt(kinds.length)];
  }

  static boolean swaps(List<Integer> seen) {
    return !seen.isEmpty() && seen.getLast() % 2 != 0;
  }

  Explored.Rank body() {
    return style == Style.FABRIC
        ? this::runOnFabric
        : Explored.withMpi((world, rank) -> new MpiRun(world).run(ranks.get(rank), style));
  }

  private List<Integer> runOnFabric(Job job) throws InterruptedException {
    List<Integer> seen = new ArrayList<>();
    Hints hints =
        Hints.builder().capabilities(Capability.TAGGED, Capability.DIRECTED_RECEIVE).build();
    try (Fabric fabric = Fabric.open(hints);
        Domain domain = fabric.openDomain();
        AddressVector vector = domain.openAddressVector();
        CompletionQueue queue = domain.openCompletionQueue();
        Endpoint endpoint = domain.endpoint().addressVector(vector).completionQueue(queue).open()) {
      job.put("address", endpoint.address().toString());
      job.barrier();
      List<Peer> peers =
          IntStream.range(0, job.size())
              .mapToObj(rank -> vector.insert(Address.parse(job.get(rank, "address"))))
              .toList();
      List<Op> ops = new ArrayList<>(ranks.get(job.rank()));
      MemorySegment[] buffers = new MemorySegment[SLOTS];
      Completion entry = Completion.create();
      for (int at = 0; at < ops.size(); at++) {
        Op op = ops.get(at);
        MemorySegment buffer = MemorySegment.ofArray(new int[] {op.value});
        Peer peer = op.peer == ANY ? Peer.ANY : peers.get(op.peer);
        long ignore = op.tag == ANY ? -1 : 0;
        switch (op.kind) {
          case SEND -> endpoint.blocking().sendTagged(buffer, peer, op.tag);
          case RECEIVE -> {
            endpoint.blocking().receiveTagged(buffer, peer, op.tag, ignore);
            seen.add(buffer.get(JAVA_INT, 0));
          }
          case QUEUED_RECEIVE -> {
            buffers[op.slot] = buffer;
            if (!endpoint.tryReceiveTagged(buffer, peer, op.tag, ignore, op.slot)) {
              throw new AssertionError("no room");
            }
          }
          case READ_QUEUE -> {
            if (job.size() == 3) {
              while (queue.read(entry) == CompletionQueue.Result.EMPTY) {}
            } else if (queue.await(entry, Duration.ofSeconds(5)) == CompletionQueue.Result.EMPTY) {
              throw new AssertionError("deadlock, as a time-out shows");
            }
            int slot = (Integer) entry.context();
            seen.add(slot);
            seen.add(buffers[slot].get(JAVA_INT, 0));
          }
          case SLEEP -> job.sleep(Duration.ofMillis(1));
          case BRANCH -> Collections.swap(ops, at + 1, swaps(seen) ? at + 2 : at + 1);
          default -> throw new AssertionError(op);
        }
      }
      job.barrier(domain.progressSet());
    }
    return seen;
  }

  private static final class MpiRun {
    private final Comm world;
    private final List<Integer> seen = new ArrayList<>();
    private final Request[] requests = new Request[SLOTS];
    private final IntBuffer[] inboxes = new IntBuffer[SLOTS];
    private final boolean[] active = new boolean[SLOTS];
    private Win window;

    MpiRun(Comm world) {
      this.world = world;
      Arrays.fill(requests, MPI.REQUEST_NULL);
    }

    List<Integer> run(List<Op> program, Style style) throws Exception {
      if (style == Style.ATOMICS || style == Style.LOCKS) {
        window = new Win(MPI.newIntBuffer(2), 2, 1, MPI.INFO_NULL, world);
      }
      if (style == Style.ATOMICS) {
        window.lockAll(0);
      }
      List<Op> ops = new ArrayList<>(program);
      for (int at = 0; at < ops.size(); at++) {
        if (ops.get(at).kind == Kind.BRANCH) {
          Collections.swap(ops, at + 1, swaps(seen) ? at + 2 : at + 1);
        } else {
          atDepth(at, ops.get(at));
        }
      }
      if (style == Style.ATOMICS) {
        window.unlockAll();
      }
      if (window != null) {
        window.free();
      }
      return seen;
    }

    /** Gives each operation a call site of its own, as in a program that is written out. */
    private void atDepth(int depth, Op op) throws Exception {
      if (depth == 0) {
        perform(op);
      } else {
        atDepth(depth - 1, op);
      }
    }

    private void perform(Op op) throws Exception {
      IntBuffer data = MPI.newIntBuffer(1).put(0, op.value);
      IntBuffer old = MPI.newIntBuffer(1);
      int peer = op.peer == ANY ? MPI.ANY_SOURCE : op.peer;
      int tag = op.tag == ANY ? MPI.ANY_TAG : op.tag;
      switch (op.kind) {
        case SEND -> world.send(data, 1, MPI.INT, peer, tag);
        case SYNCHRONOUS_SEND -> world.sSend(data, 1, MPI.INT, peer, tag);
        case RECEIVE -> {
          world.recv(data, 1, MPI.INT, peer, tag);
          seen.add(data.get(0));
        }
        case START_SEND -> start(op.slot, world.iSend(data, 1, MPI.INT, peer, tag), old);
        case START_RECEIVE -> start(op.slot, world.iRecv(data, 1, MPI.INT, peer, tag), data);
        case WAIT -> {
          requests[op.slot].waitFor();
          saw(op.slot);
        }
        case WAIT_ANY -> saw(Request.waitAny(requests));
        case TEST_ANY -> saw(Request.testAny(requests));
        case WAIT_SOME -> {
          int[] indices = Request.waitSome(requests);
          Arrays.stream(indices == null ? new int[0] : indices).forEach(this::saw);
        }
        case TEST -> saw(requests[op.slot].test() ? op.slot : ANY);
        case TEST_ALL ->
            IntStream.range(0, Request.testAll(requests) ? SLOTS : 0).forEach(this::saw);
        case SPIN_ON_ALL -> spinOnAll();
        case PROBE -> seen.add(world.probe(peer, tag).getSource());
        case POLL_PROBE -> {
          Status status = world.iProbe(peer, tag);
          seen.add(status == null ? ANY : status.getSource());
        }
        case SPIN_PROBE -> {
          Status status;
          do {
            status = world.iProbe(peer, tag);
          } while (status == null);
          seen.add(status.getSource());
        }
        case BARRIER -> world.barrier();
        case SLEEP -> Job.current().sleep(Duration.ofMillis(1));
        case FETCH_ADD, FETCH -> {
          window.fetchAndOp(
              data, old, MPI.INT, peer, tag, op.kind == Kind.FETCH ? MPI.NO_OP : MPI.SUM);
          window.flush(peer);
          seen.add(old.get(0));
        }
        case ADD -> {
          window.accumulate(data, 1, MPI.INT, peer, tag, 1, MPI.INT, MPI.SUM);
          window.flush(peer);
        }
        case LOCKED_ADD, LOCKED_FETCH -> {
          window.lock(op.kind == Kind.LOCKED_ADD ? MPI.LOCK_EXCLUSIVE : MPI.LOCK_SHARED, peer, 0);
          window.get(old, 1, MPI.INT, peer, tag, 1, MPI.INT);
          window.flush(peer);
          seen.add(old.get(0));
          if (op.kind == Kind.LOCKED_ADD) {
            window.put(data.put(0, old.get(0) + op.value), 1, MPI.INT, peer, tag, 1, MPI.INT);
          }
          window.unlock(peer);
        }
        default -> throw new AssertionError(op);
      }
      if (op.kind.compareTo(Kind.WAIT_ANY) >= 0 && op.kind.compareTo(Kind.TEST_ALL) <= 0) {
        seen.add(SLOTS);
      }
    }

    private void spinOnAll() throws Exception {
      while (IntStream.range(0, SLOTS).anyMatch(slot -> active[slot])) {
        for (int slot = 0; slot < SLOTS; slot++) {
          if (active[slot] && requests[slot].test()) {
            saw(slot);
            return;
          }
        }
      }
    }

    private void start(int slot, Request request, IntBuffer inbox) {
      requests[slot] = request;
      inboxes[slot] = inbox;
      active[slot] = true;
    }

    private void saw(int slot) {
      if (slot >= 0 && active[slot]) {
        active[slot] = false;
        seen.add(slot);
        seen.add(inboxes[slot].get(0));
      }
    }
  }
}
