package io.jfabric.cli.launch;

import static java.util.Objects.requireNonNull;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.launch.cores.Cores;
import io.jfabric.reserve.BusySet;
import io.jfabric.reserve.Holding;
import io.jfabric.reserve.Reservations;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code fabric reserve}. */
@Command(
    name = "reserve",
    description = {
      "Lists who holds which cores, or runs a command under a reservation.",
      "With --cores or --card but no command, it holds them until it is interrupted or they are released."
    })
public final class ReserveCommand implements Callable<Integer> {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration TERMINATION_GRACE = Duration.ofSeconds(5);

  @Option(
      names = "--cores",
      paramLabel = "N",
      description = "Takes any N free cores, and confines the command to them.")
  private @Nullable Integer coreCount;

  @Option(
      names = "--card",
      paramLabel = "CARD[:THREADS]",
      description = "Takes a card, or some of its threads, as in 0:2-5. May be repeated.")
  private List<String> cards = new ArrayList<>();

  @Option(
      names = "--tag",
      paramLabel = "TAG",
      description =
          "The owner (default: that of the enclosing reservation, else the user and the process id).")
  private String tag =
      System.getenv()
          .getOrDefault(
              Cores.TAG_VARIABLE,
              System.getProperty("user.name") + " " + ProcessHandle.current().pid());

  @Option(names = "--no-wait", description = "Fails if they are busy, instead of waiting.")
  private boolean noWait;

  @Option(names = "--release", paramLabel = "TAG", description = "Releases all that a tag holds.")
  private @Nullable String tagToRelease;

  @Parameters(
      paramLabel = "COMMAND",
      description = "The command and its arguments. Its exit code is passed on.")
  private List<String> command = new ArrayList<>();

  private final Reservations reservations = Reservations.ofHost();
  private @Nullable CommandSpec spec;
  private List<BusySet> held = List.of();
  private @Nullable Process process;
  private boolean finished;

  public ReserveCommand() {}

  @Spec
  void stopAtCommand(CommandSpec value) {
    spec = value;
    value.parser().stopAtPositional(true);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    long requests =
        Stream.of(coreCount != null, !cards.isEmpty(), tagToRelease != null)
            .filter(given -> given)
            .count();
    if (requests > 1) {
      throw new IllegalArgumentException("give only one of --cores, --card and --release");
    } else if (coreCount != null && coreCount < 1) {
      throw new IllegalArgumentException("cannot reserve " + coreCount + " cores: give 1 or more");
    } else if (coreCount != null || !cards.isEmpty()) {
      return hold();
    } else if (!command.isEmpty()) {
      throw new IllegalArgumentException(
          "say what to reserve for " + command.getFirst() + ", by --cores or --card");
    } else if (tagToRelease != null) {
      release(tagToRelease);
    } else {
      list();
    }
    return 0;
  }

  private void list() {
    List<Holding> holdings = reservations.holdings();
    PrintWriter out = requireNonNull(spec).commandLine().getOut();
    if (holdings.isEmpty()) {
      out.println("nothing is reserved");
      return;
    }
    String row = "%-4s  %-16s  %-8s  %s%n";
    out.printf(Locale.ROOT, row, "CARD", "THREADS", "PROCESS", "TAG");
    for (Holding holding : holdings) {
      BusySet set = holding.busySet();
      String threads = set.isFull() ? "all" : set.toString().replaceFirst(".*:", "");
      out.printf(
          Locale.ROOT, row, set.card(), threads, holding.processId(), printable(holding.tag()));
    }
  }

  private void release(String owner) {
    List<Holding> holdings = holdingsOf(owner);
    if (holdings.isEmpty()) {
      throw new FabricException(
          ErrorCode.EPERM, "\"" + owner + "\" holds nothing: 'fabric reserve' lists the tags");
    }
    holdings.forEach(holding -> reservations.release(owner, List.of(holding.busySet())));
  }

  private int hold() throws IOException, InterruptedException {
    List<String> confinement = take();
    Runtime.getRuntime().addShutdownHook(new Thread(this::finish, "fabric-release"));
    try {
      if (!command.isEmpty()) {
        return start(confinement).waitFor();
      }
      say("holding " + held + " for \"" + tag + "\" until interrupted or released");
      while (stillHolds()) {
        Thread.sleep(POLL);
      }
      return 0;
    } finally {
      finish();
    }
  }

  /** Returns the words that confine a command to what it took. */
  private List<String> take() throws InterruptedException {
    for (boolean first = true; ; first = false) {
      try {
        if (coreCount == null) {
          List<BusySet> sets = cards.stream().map(BusySet::parse).toList();
          reservations.tryReserve(tag, sets);
          held = sets;
          return List.of();
        }
        Cores cores = Cores.tryReserve(reservations, tag, coreCount);
        held = cores.busySets();
        return List.of("taskset", "-c", cores.cpuList(0, coreCount));
      } catch (FabricException e) {
        if (e.code() == ErrorCode.EINVAL) {
          throw new IllegalArgumentException(e.getMessage(), e);
        } else if (e.code() != ErrorCode.EBUSY || noWait) {
          throw e;
        } else if (first) {
          say("waiting: " + e.getMessage());
        }
        Thread.sleep(POLL);
      }
    }
  }

  private synchronized Process start(List<String> confinement)
      throws IOException, InterruptedException {
    if (finished) {
      throw new InterruptedException();
    }
    var builder =
        new ProcessBuilder(Stream.concat(confinement.stream(), command.stream()).toList());
    builder.environment().put(Cores.TAG_VARIABLE, tag);
    process = builder.inheritIO().start();
    return process;
  }

  /** Ends the command first, so that it never runs without its reservation. */
  private synchronized void finish() {
    if (finished) {
      return;
    }
    finished = true;
    if (process != null && process.isAlive()) {
      List<ProcessHandle> tree =
          Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
      tree.forEach(ProcessHandle::destroy);
      process
          .onExit()
          .completeOnTimeout(process, TERMINATION_GRACE.toSeconds(), TimeUnit.SECONDS)
          .join();
      tree.forEach(ProcessHandle::destroyForcibly);
    }
    ownHoldings().forEach(holding -> reservations.release(tag, List.of(holding.busySet())));
  }

  private boolean stillHolds() {
    return ownHoldings().findAny().isPresent();
  }

  private Stream<Holding> ownHoldings() {
    return holdingsOf(tag).stream()
        .filter(holding -> holding.processId() == ProcessHandle.current().pid());
  }

  private List<Holding> holdingsOf(String owner) {
    return reservations.holdings().stream().filter(holding -> holding.tag().equals(owner)).toList();
  }

  private void say(String text) {
    requireNonNull(spec).commandLine().getErr().println("fabric reserve: " + printable(text));
  }

  /** Tags are other users' text, which must not steer the terminal. */
  private static String printable(String text) {
    return text.replaceAll("\\p{Cc}", "?");
  }
}
