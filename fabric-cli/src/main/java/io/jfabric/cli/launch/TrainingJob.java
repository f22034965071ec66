package io.jfabric.cli.launch;

import io.jfabric.AddressVector;
import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Peer;
import io.jfabric.launch.cores.Pinning;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Locale;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;

/**
 * The two ranks whose classes and method profiles go into the ahead-of-time cache. Both do the
 * same, and use as much of the library as programs commonly do.
 */
public final class TrainingJob {
  /** The argument for a job that only starts and ends. */
  static final String BRIEF = "brief";

  /** The argument for a job that opens no provider but its own. */
  static final String ONLY_MPI = "mpi";

  private static final int ROUNDS = 40;

  /** Short messages outnumber the rest, as in the jobs where the library's own speed shows. */
  private static final int SHORT_ROUNDS = 60;

  /**
   * Enough for a method to be compiled. One that training has not compiled goes to the optimising
   * compiler within a job's first second, and keeps it busy for longer than that gains.
   */
  private static final int RARE_ROUNDS = 600;

  private static final int FABRIC_MESSAGES = 3000;
  private static final int ITEMS = 8192;
  private static final int[] COUNTS = {1, 2, 3, 100, ITEMS};

  /** Enough that the message fills a ring, and its sender must wait for room. */
  private static final int LONG_BYTES = 1 << 20;

  private final Intracomm world = MPI.COMM_WORLD;
  private final int rank;
  private final int other;

  /** Two buffers of one kind. */
  private record Kind(Datatype type, Object out, Object in) {
    static Kind ofArrays(Datatype type, Class<?> element) {
      return new Kind(
          type, Array.newInstance(element, 2 * ITEMS), Array.newInstance(element, 2 * ITEMS));
    }
  }

  private TrainingJob() throws MPIException {
    rank = world.getRank();
    other = 1 - rank;
  }

  public static void main(String[] args) throws MPIException, InterruptedException {
    MPI.Init(args);
    if (List.of(args).contains(BRIEF)) {
      MPI.Finalize();
      return;
    }
    new TrainingJob().communicate();
    // Most programs print figures, and the JDK takes 20 ms to format the first.
    System.out.printf("%d rounds in %.3f s, %8.2e %s%n", ROUNDS, MPI.wtime(), 1.0, "each");
    System.out.println(String.format(Locale.ROOT, "%.2f", MPI.wtime()));
    MPI.Finalize();
    if (!List.of(args).contains(ONLY_MPI)) {
      exchangeOver("shm");
      exchangeOver("tcp");
      setAffinity();
    }
  }

  /** Most ranks pin themselves. Training reserves no cores, so it asks for those that it has. */
  private static void setAffinity() throws InterruptedException {
    try {
      Pinning.unpinCurrentThread();
    } catch (IOException _) {
      // Then no rank on this host can.
    }
  }

  private void communicate() throws MPIException {
    List<Kind> kinds =
        List.of(
            Kind.ofArrays(MPI.DOUBLE, double.class),
            Kind.ofArrays(MPI.INT, int.class),
            Kind.ofArrays(MPI.LONG, long.class),
            Kind.ofArrays(MPI.FLOAT, float.class),
            Kind.ofArrays(MPI.BYTE, byte.class),
            new Kind(MPI.BYTE, MPI.newByteBuffer(2 * ITEMS), MPI.newByteBuffer(2 * ITEMS)),
            new Kind(MPI.DOUBLE, MPI.newDoubleBuffer(2 * ITEMS), MPI.newDoubleBuffer(2 * ITEMS)));
    Kind longKind = new Kind(MPI.BYTE, new byte[LONG_BYTES], MPI.newByteBuffer(LONG_BYTES));
    for (int round = 0; round < ROUNDS; round++) {
      sendAndReceive(longKind, LONG_BYTES);
      for (Kind kind : kinds) {
        for (int count : COUNTS) {
          sendAndReceive(kind, count);
          runCollectives(kind, count, round % 2 == 0 ? MPI.SUM : MPI.MAX);
        }
        for (int turn = 0; turn < SHORT_ROUNDS; turn++) {
          int count = 1 << (turn % 4);
          sendAndReceive(kind, count);
          world.allReduce(kind.out, kind.in, count, kind.type, MPI.SUM);
        }
      }
    }
    TrainingSetUp.run(world);
    TrainingOtherCalls.run(world, RARE_ROUNDS);
    TrainingWindows.run(world, RARE_ROUNDS);
  }

  private void sendAndReceive(Kind kind, int count) throws MPIException {
    if (rank == 0) {
      world.send(kind.out, count, kind.type, other, 0);
    }
    world.recv(kind.in, count, kind.type, count % 2 == 0 ? other : MPI.ANY_SOURCE, 0);
    if (rank == 1) {
      world.send(kind.out, count, kind.type, other, 0);
    }
    Request.waitAll(
        new Request[] {
          world.iRecv(kind.in, count, kind.type, other, 1),
          world.iSend(kind.out, count, kind.type, other, 1)
        });
    world.sendRecv(kind.out, count, kind.type, other, 2, kind.in, count, kind.type, other, 2);
  }

  private void runCollectives(Kind kind, int count, Op op) throws MPIException {
    world.barrier();
    world.bcast(kind.in, count, kind.type, count % 2);
    world.reduce(kind.out, kind.in, count, kind.type, op, count % 2);
    world.allReduce(kind.out, kind.in, count, kind.type, op);
    world.gather(kind.out, count, kind.type, kind.in, count, kind.type, count % 2);
    world.scatter(kind.out, count, kind.type, kind.in, count, kind.type, count % 2);
    world.allGather(kind.out, count, kind.type, kind.in, count, kind.type);
    world.allToAll(kind.out, count, kind.type, kind.in, count, kind.type);
  }

  private static void exchangeOver(String provider) throws InterruptedException {
    try (Fabric fabric = Fabric.open(Hints.builder().provider(provider).build());
        Domain domain = fabric.openDomain();
        AddressVector peers = domain.openAddressVector();
        CompletionQueue queue = domain.openCompletionQueue();
        Endpoint sender = domain.endpoint().addressVector(peers).open();
        Endpoint receiver = domain.endpoint().addressVector(peers).completionQueue(queue).open()) {
      MemorySegment bytes = Arena.ofAuto().allocate(Long.BYTES);
      Peer peer = peers.insert(receiver.address());

      sender.blocking().sendTagged(bytes, peer, 0);
      receiver.blocking().receiveTagged(bytes, Peer.ANY, 0, 0);
      Completion[] entries = {Completion.create()};
      for (int message = 0; message < FABRIC_MESSAGES; message++) {
        while (!receiver.tryReceiveTagged(bytes, Peer.ANY, 0, 0, null)) {
          domain.progress();
        }
        while (!sender.tryInjectTagged(bytes, peer, 0)) {
          domain.progress();
        }
        while (queue.readBatch(entries) == 0) {
          domain.progress();
        }
      }
    }
  }
}
