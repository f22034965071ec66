package io.jfabric.cli.launch;

import io.jfabric.Job;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/** Jobs that spawn and connect to each other. The first argument is a rank's role. */
final class Families {
  private static final String SELF = Families.class.getName();

  private Families() {}

  public static void main(String[] args) throws Exception {
    if (args[0].equals("silent")) {
      return;
    }
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    switch (args[0]) {
      case "parent" -> parent(world);
      case "child" -> child(world, args);
      case "grandchild" -> Intercomm.getParent().sendObject("hello", 0, 0);
      case "failures" -> failures(world);
      case "mourner" -> world.spawn(SELF, new String[] {"thrower"}, 1, null, 0, null).barrier();
      case "thrower" -> throw new IllegalStateException("the child is unwell");
      case "server" -> serve(world, Integer.parseInt(args[1]));
      case "client" -> call(world, Files.readString(Path.of(args[1])), args.length > 2);
      default -> throw new IllegalArgumentException(args[0]);
    }
    MPI.Finalize();
  }

  private static void parent(Intracomm world) throws Exception {
    int[] codes = {-1, -1, -1};
    String path = System.getProperty("java.class.path");
    Intercomm children =
        world.spawnMultiple(
            new String[] {"java", SELF},
            new String[][] {{"-Xss2m", "-cp", path, SELF, "child", "a b", ""}, {"child", "c"}},
            new int[] {2, 1},
            null,
            1,
            codes);
    check(Arrays.equals(codes, new int[3]) && children.getRemoteSize() == 3);
    for (int child = 0; child < 3 && world.getRank() == 0; child++) {
      System.out.println(children.recvObject(String.class, child, 1));
    }
    Intracomm all = together(children, false);
    // The children end meanwhile, which is no loss to a receive from any source.
    if (world.getRank() == 0) {
      int[] got = new int[1];
      check(all.recv(got, 1, MPI.INT, MPI.ANY_SOURCE, 2).getSource() == 1);
    } else {
      Job.current().sleep(Duration.ofMillis(700));
      all.send(new int[1], 1, MPI.INT, 0, 2);
    }
    all.free();
    children.free();
  }

  private static void child(Intracomm world, String[] args) throws Exception {
    Intercomm parent = Intercomm.getParent();
    check(parent == Intercomm.getParent() && parent.getName().equals("MPI_COMM_PARENT"));
    String said = "child " + world.getRank() + " of app " + world.getAttr(MPI.APPNUM);
    if (world.getRank() == 2) {
      Intercomm own = MPI.COMM_SELF.spawn(SELF, new String[] {"grandchild"}, 1, null, 0, null);
      said += " heard " + own.recvObject(String.class, 0, 0);
      own.free();
    }
    parent.sendObject(said + " " + List.of(args), 0, 1);
    together(parent, true).free();
  }

  /** Uses every kind of call on a communicator of two jobs, and returns that. */
  private static Intracomm together(Intercomm other, boolean high) throws MPIException {
    Intracomm all = other.merge(high);
    int rank = all.getRank();
    int size = all.getSize();
    check(rank == MPI.COMM_WORLD.getRank() + (high ? other.getRemoteSize() : 0));
    int[] sum = {rank};
    all.allReduce(sum, 1, MPI.INT, MPI.SUM);
    check(sum[0] == size * (size - 1) / 2);
    int[] large = new int[100_000];
    Arrays.fill(large, rank);
    all.bcast(large, large.length, MPI.INT, size - 1);
    check(large[large.length - 1] == size - 1);

    Intracomm half = all.split(rank % 2, -rank);
    int leader = IntStream.range(0, size).filter(r -> r % 2 != rank % 2).max().orElseThrow();
    Intercomm across = all.createIntercomm(half, 0, leader, 7);
    int[] highest = new int[1];
    across.allReduce(new int[] {rank}, highest, 1, MPI.INT, MPI.MAX);
    check(highest[0] == leader);
    across.free();
    half.free();
    Intracomm near = all.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL);
    check(!high || near.getSize() > MPI.COMM_WORLD.getSize());
    near.free();

    IntBuffer counter = MPI.newIntBuffer(1);
    Win window = new Win(counter, 1, 1, MPI.INFO_NULL, all);
    window.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
    window.accumulate(MPI.newIntBuffer(1).put(0, 1), 1, MPI.INT, 0, 0, 1, MPI.INT, MPI.SUM);
    window.unlock(0);
    window.free();
    check(rank != 0 || counter.get(0) == size);
    return all;
  }

  private static void failures(Intracomm world) throws MPIException {
    world.setErrhandler(MPI.ERRORS_RETURN);
    Info elsewhere = new Info();
    elsewhere.set("wdir", "nowhere");
    tryToSpawn(world, "NoSuchClass", MPI.INFO_NULL);
    tryToSpawn(world, SELF, MPI.INFO_NULL, "silent");
    tryToSpawn(world, SELF, elsewhere, "child");
  }

  private static void tryToSpawn(Intracomm world, String command, Info info, String... arguments) {
    try {
      world.spawn(command, arguments, 1, info, 0, null);
    } catch (MPIException e) {
      check(e.getErrorClass() == MPI.ERR_SPAWN);
      if (Job.current().rank() == 1) {
        System.out.println(e.getMessage());
      }
    }
  }

  private static void serve(Intracomm world, int clients) throws Exception {
    String port = world.getRank() == 0 ? Intracomm.openPort() : null;
    if (port != null) {
      Intracomm.publishName("a/service", port);
      System.out.println(port);
    }
    for (int served = 0; served < clients; served++) {
      Intercomm client = world.accept(port, 0);
      together(client, false).free();
      client.disconnect();
    }
  }

  /** An empty name is looked up. */
  private static void call(Intracomm world, String port, boolean crashes) throws Exception {
    Intercomm server = world.connect(port.isEmpty() ? Intracomm.lookupName("a/service") : port, 0);
    together(server, true).free();
    server.disconnect();
    if (crashes) {
      Job.current().sleep(Duration.ofMillis(300));
      Runtime.getRuntime().halt(3);
    }
  }

  private static void check(boolean holds) {
    if (!holds) {
      throw new AssertionError();
    }
  }
}
