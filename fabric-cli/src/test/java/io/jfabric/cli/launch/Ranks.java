package io.jfabric.cli.launch;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.jfabric.Domain;
import io.jfabric.Fabric;
import io.jfabric.Job;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** The program that the launch tests run. Its first argument says what to do. */
final class Ranks {
  private Ranks() {}

  public static void main(String[] args) throws Exception {
    Job job = Job.current();
    switch (args[0]) {
      case "exchange" -> exchange(job);
      case "describe" -> describe(job, List.of(args).subList(1, args.length));
      case "lookup" -> lookUpInBarrier(job);
      case "variables" -> showVariables(job);
      case "echo" -> System.in.transferTo(System.out);
      case "getenv" -> System.out.println(job.hostName() + " has " + System.getenv(args[1]));
      case "late" -> lookUpAfterOwnersEnd(job);
      case "parent" -> startChild(job);
      case "chatter" -> chatter(job);
      default -> holdEndpoint(job, args[0]);
    }
  }

  private static void exchange(Job job) throws InterruptedException {
    String key = "a key = long ".repeat(20);
    for (int round = 0; round < 3; round++) {
      job.put(key, value(job.rank(), round));
      job.put("empty", "");
      job.barrier();
      job.put("early", "round " + round);
      for (int rank = 0; rank < job.size(); rank++) {
        check(job.get(rank, key).equals(value(rank, round)) && job.get(rank, "empty").isEmpty());
        check(round == 0 || job.get(rank, "early").equals("round " + (round - 1)));
      }
    }
    try {
      check(job.get(0, "never put").equals("unreachable"));
    } catch (IllegalArgumentException expected) {
      job.put("key", job.authKey().orElseThrow());
    }
    Thread.currentThread().interrupt();
    try {
      job.barrier();
      check(Thread.interrupted());
    } catch (InterruptedException expected) {
      job.barrier();
    }
    check(
        job.get(0, "key").equals(job.authKey().orElseThrow()) && job.get(0, "key").length() == 64);
    System.out.println("rank " + job.rank() + " of " + job.size() + " near " + job.localRanks());
  }

  /** Rank 0 looks a value up from inside the barrier, which rank 1 enters only after that. */
  private static void lookUpInBarrier(Job job) throws Exception {
    Path found = Path.of("found");
    job.put("name", "rank " + job.rank());
    job.barrier();
    try (Fabric fabric = Fabric.open();
        Domain domain = fabric.openDomain()) {
      if (job.rank() == 0) {
        domain
            .progressSet()
            .add(() -> found.toFile().exists() ? 0 : show(job.get(1, "name"), found));
      }
      while (job.rank() != 0 && !Files.exists(found)) {
        Thread.sleep(10);
      }
      job.barrier(domain.progressSet());
    }
  }

  private static int show(String value, Path marker) {
    System.out.println("found " + value);
    check(marker.toFile().mkdir());
    return 1;
  }

  private static void showVariables(Job job) {
    List<String> values =
        Stream.of("RANK", "SIZE", "LOCAL_RANK", "LOCAL_SIZE")
            .map(name -> System.getenv("OMPI_COMM_WORLD_" + name))
            .toList();
    double heapPercent =
        Double.parseDouble(
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption("MaxRAMPercentage")
                .getValue());
    System.out.println(job.rank() + " has " + values + " and " + heapPercent + "%");
  }

  private static void lookUpAfterOwnersEnd(Job job) throws InterruptedException {
    job.put("name", "rank " + job.rank());
    job.barrier();
    if (job.rank() == 0) {
      Thread.sleep(3000); // No event tells that the launcher has dropped a rank.
      System.out.println("found " + job.get(1, "name"));
    }
  }

  private static void startChild(Job job) throws IOException, InterruptedException {
    if (job.rank() == 0) {
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      var child =
          new ProcessBuilder(
              java,
              "-cp",
              System.getProperty("java.class.path"),
              Ranks.class.getName(),
              "describe");
      System.out.println("the child exited with " + child.inheritIO().start().waitFor());
    }
    job.barrier();
  }

  private static String value(int rank, int round) {
    return (rank + " = é\n" + round + ",+%").repeat(300);
  }

  private static void describe(Job job, List<String> arguments) throws IOException {
    System.out.println(
        job.rank()
            + " read "
            + new String(System.in.readAllBytes(), StandardCharsets.UTF_8).strip()
            + " with "
            + arguments
            + " and "
            + System.getProperty("colour"));
  }

  private static void chatter(Job job) throws InterruptedException {
    job.barrier();
    for (int line = 0; line < 20; line++) {
      for (int piece = 0; piece < 100; piece++) {
        System.out.print(Integer.toString(job.rank()).repeat(1000));
        System.out.flush();
      }
      System.out.print(line < 19 ? "\n" : "");
    }
  }

  /** Rank 1 ends in the given way, while the others have an endpoint open and wait for good. */
  private static void holdEndpoint(Job job, String ending) throws Exception {
    Domain domain = Fabric.open().openDomain();
    var _ =
        domain
            .endpoint()
            .addressVector(domain.openAddressVector())
            .completionQueue(domain.openCompletionQueue())
            .open();
    job.barrier();
    System.out.println(ProcessHandle.current().pid());
    if (job.rank() != 1 && ending.equals("desert")) {
      job.barrier(domain.progressSet());
    } else if (job.rank() != 1 || ending.equals("wait")) {
      sleepForever();
    }
    switch (ending) {
      case "throw" -> {
        Thread.ofPlatform().start(Ranks::sleepForever);
        throw new IllegalStateException("the matrix is singular");
      }
      case "exit" -> System.exit(7);
      case "halt" -> Runtime.getRuntime().halt(9);
      case "abort" -> job.abort(5, "the mesh is inverted");
      case "unfinished" -> job.abortOnExit("it never said goodbye");
      default -> check(ending.equals("desert"));
    }
  }

  private static void sleepForever() {
    while (true) {
      LockSupport.park();
    }
  }

  private static void check(boolean condition) {
    if (!condition) {
      throw new AssertionError();
    }
  }
}
