package io.jfabric.cli.launch;

import java.io.IOException;
import java.time.Duration;
import mpi.MPI;
import mpi.MPIException;

/** The MPI program that the launch tests run. Its first argument says what to do. */
final class MpiRanks {
  /** Longer than any grace time that the launcher has had. */
  private static final Duration LAG = Duration.ofSeconds(6);

  private MpiRanks() {}

  public static void main(String[] args) throws Exception {
    MPI.InitThread(args, MPI.THREAD_SERIALIZED);
    int rank = MPI.COMM_WORLD.getRank();
    int[] sum = {rank + 1};
    MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
    switch (args[0]) {
      case "sum" -> {
        System.out.println("rank " + rank + " of " + MPI.COMM_WORLD.getSize() + " has " + sum[0]);
        MPI.Finalize();
      }
      case "wildcard" -> {
        if (rank == 0) {
          end("throw");
        }
        MPI.COMM_WORLD.recv(sum, 1, MPI.INT, MPI.ANY_SOURCE, 0);
      }
      case "children" -> {
        ProcessHandle.current().children().forEach(child -> child.onExit().join());
        MPI.Finalize();
        System.out.println("rank " + rank + " has no child");
      }
      case "hook" -> finalizeInHook(rank);
      default -> {
        if (rank == MPI.COMM_WORLD.getSize() - 1) {
          end(args[0]);
        } else {
          MPI.COMM_WORLD.recv(sum, 1, MPI.INT, MPI.COMM_WORLD.getSize() - 1, 0);
        }
      }
    }
  }

  /** Rank 0's hook is slow to get there, and the other ranks' hooks wait for it. */
  private static void finalizeInHook(int rank) {
    Runnable hook =
        () -> {
          try {
            Thread.sleep(rank == 0 ? LAG : Duration.ZERO);
            MPI.Finalize();
            System.out.println("rank " + rank + " finalized");
          } catch (MPIException | InterruptedException e) {
            throw new AssertionError(e);
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(hook));
  }

  @SuppressWarnings("SystemExitOutsideMain")
  private static void end(String ending) throws MPIException, IOException, InterruptedException {
    switch (ending) {
      case "throw" -> throw new IllegalStateException("the matrix is singular");
      case "abort" -> MPI.COMM_WORLD.abort(5);
      case "exit" -> System.exit(7);
      case "halt" -> Runtime.getRuntime().halt(9);
      case "halt0" -> Runtime.getRuntime().halt(0);
      case "kill" ->
          new ProcessBuilder("kill", "-9", Long.toString(ProcessHandle.current().pid()))
              .start()
              .waitFor();
      case "return" -> {}
      default -> throw new IllegalArgumentException(ending);
    }
  }
}
