package io.jfabric.cli.launch;

import io.jfabric.Job;
import io.jfabric.internal.live.LiveRank;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** Programs for two ranks that hang, seem to, or misuse MPI. The first argument says which. */
final class Troubles {
  private static final Path GO = Path.of("go");

  private Troubles() {}

  public static void main(String[] args) throws Exception {
    MPI.InitThread(args, args[0].equals("worker") ? MPI.THREAD_MULTIPLE : MPI.THREAD_SINGLE);
    Intracomm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int[] item = new int[2];
    switch (args[0]) {
      case "tag" -> {
        world.send(item, 1, MPI.INT, 1 - rank, 5);
        world.recv(item, 1, MPI.INT, 1 - rank, 6);
      }
      case "slow" -> {
        if (rank == 1) {
          System.out.println("computing");
          compute();
        }
        world.barrier();
      }
      case "worker" -> awaitWorker(world, item);
      case "short" -> world.bcast(item, rank + 1, MPI.INT, 0);
      case "unreceived" -> world.send(item, 1, MPI.INT, 1 - rank, 9);
      case "op" -> world.allReduce(item, 1, MPI.INT, rank == 0 ? MPI.SUM : MPI.MAX);
      case "type" ->
          world.sendRecv(item, 1, MPI.INT, 1 - rank, 0, new float[1], 1, MPI.FLOAT, 1 - rank, 0);
      case "write" -> {
        Request request = world.iRecv(item, 1, MPI.INT, 1 - rank, 0);
        item[0] = 7;
        world.barrier();
        world.send(new int[1], 1, MPI.INT, 1 - rank, 0);
        request.waitFor();
      }
      case "halt" -> {
        if (rank == 0) {
          Files.writeString(
              Path.of("sockets"),
              LiveRank.socketFolder(Job.current().authKey().orElseThrow()).toRealPath().toString());
        }
        Job.current().barrier();
        Runtime.getRuntime().halt(3);
      }
      case "scratch" -> {
        if (rank == 0) {
          Files.createFile(Path.of("scratch")).toFile().deleteOnExit();
          world.recv(new float[1], 1, MPI.FLOAT, 1, 0);
        } else {
          world.send(item, 1, MPI.INT, 0, 0);
        }
      }
      case "late", "throw" -> timeLateSender(world, args[0].equals("throw"));
      default -> throw new IllegalArgumentException(args[0]);
    }
    MPI.Finalize();
  }

  private static void compute() {
    for (long turns = 1; turns % 10_000_000 != 0 || Files.notExists(GO); turns++) {
      Thread.onSpinWait();
    }
  }

  /** Both main threads wait in MPI, while a thread of rank 1's may yet send. */
  private static void awaitWorker(Intracomm world, int[] item) throws Exception {
    CountDownLatch sent = new CountDownLatch(world.getRank());
    if (world.getRank() == 1) {
      Thread.ofPlatform().name("courier").start(() -> sendWhenTold(world, sent));
    }
    world.recv(item, 1, MPI.INT, 1, 0);
    sent.await();
  }

  private static void sendWhenTold(Intracomm world, CountDownLatch sent) {
    try {
      while (Files.notExists(GO)) {
        Thread.sleep(20);
      }
      world.send(new int[1], 1, MPI.INT, 0, 0);
      world.send(new int[1], 1, MPI.INT, 1, 0);
      sent.countDown();
    } catch (InterruptedException | MPIException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void timeLateSender(Intracomm world, boolean fails) throws Exception {
    byte[] data = new byte[100];
    for (int round = 0; round < 3; round++) {
      try (var _ = Job.current().region("halo <1>")) {
        if (world.getRank() == 0) {
          world.recv(data, data.length, MPI.BYTE, 1, 0);
        } else {
          Thread.sleep(200);
          System.gc();
          world.send(data, data.length, MPI.BYTE, 0, 0);
        }
      }
    }
    if (fails && world.getRank() == 1) {
      throw new IllegalStateException("the mesh is inverted");
    }
  }
}
