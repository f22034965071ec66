package io.jfabric.testkit.check;

import static java.util.Objects.requireNonNull;

import io.jfabric.Job;
import io.jfabric.Profiler;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.observe.Policy;
import io.jfabric.internal.Verb;
import io.jfabric.launch.SpawnedClasses;
import io.jfabric.launch.load.ProgramClasses;
import io.jfabric.launch.load.RankCalls;
import io.jfabric.sim.Fault;
import io.jfabric.sim.Simulation;
import io.jfabric.sim.SimulationException;
import io.jfabric.sim.observe.Instruments;
import io.jfabric.sim.observe.Interference;
import io.jfabric.sim.observe.Quiescence;
import io.jfabric.sim.observe.TransferKind;
import io.jfabric.sim.tools.Tooling;
import io.jfabric.spawn.Command;
import io.jfabric.spawn.Spawner;
import io.jfabric.tools.misuse.BufferMisuse;
import io.jfabric.tools.misuse.Findings;
import io.jfabric.tools.misuse.Leftovers;
import io.jfabric.tools.picture.Platform;
import io.jfabric.tools.picture.Subject;
import io.jfabric.tools.profile.Recording;
import io.jfabric.tools.watch.Ledger;
import io.jfabric.tools.watch.Listener;
import io.jfabric.tools.watch.Observers;
import io.jfabric.tools.watch.Post;
import io.jfabric.tools.watch.Site;
import io.jfabric.tools.watch.Stacks;
import io.jfabric.tools.watch.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One simulation of a program, with its instruments, and then its outcome. */
public final class Run {

  /** Why a run is made. */
  enum Purpose {
    FIRST,
    EXPLORE,
    EXPLAIN,
    COMPARE,
    SHRINK;

    /** Whether it repeats a run, and so leaves out the program's output. */
    boolean repeats() {
      return this != FIRST && this != EXPLORE;
    }
  }

  final Schedule schedule;
  final PostLog posts = new PostLog();
  private final Trial trial;
  private final Purpose purpose;
  private final @Nullable Controller controller;
  private final Predicate<StackTraceElement> isUsers;
  private final Findings findings;
  private final Leftovers leftovers;
  private final Ledger ledger;
  private final boolean checks;
  private final boolean observed;
  private final @Nullable Recording recording;
  private final Simulation simulation;
  private final SimulatedSystem system;
  private final Notices notices;
  private final Set<Integer> killed = ConcurrentHashMap.newKeySet();
  private final AtomicLong transfers = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();
  private final List<SpawnedClasses> spawned = new CopyOnWriteArrayList<>();
  private volatile @Nullable RankOutput output;
  private volatile long endNanos;
  private SimulationException.@Nullable Kind kind;
  private @Nullable Failure failure;

  Run(
      Trial trial,
      long seed,
      Purpose purpose,
      @Nullable Predicate<Schedule.Choice> allowed,
      @Nullable Controller controller) {
    this.controller = controller;
    this.trial = trial;
    this.purpose = purpose;
    isUsers = trial.classes::isUsers;
    checks = trial.checks;
    boolean findsLines = checks || trial.twice || purpose.repeats() || controller != null;
    Supplier<Site> here = findsLines ? () -> Site.of(new Throwable(), isUsers) : () -> Site.UNKNOWN;
    schedule = new Schedule(seed, trial.weather, allowed, here);
    findings = new Findings(trial.ranks, trial.strict);
    leftovers = new Leftovers(findings, here);
    recording = purpose.repeats() ? null : trial.recordings.get();
    observed = findsLines;

    List<Listener> listeners = new ArrayList<>(List.of(schedule));
    if (checks) {
      listeners.addAll(List.of(new BufferMisuse(findings, here), leftovers));
    }
    if (trial.twice) {
      listeners.add(posts);
    }
    if (recording != null) {
      recording.begin(() -> simulation().now().toNanos(), isUsers);
    }
    if (controller != null) {
      listeners.add(controller);
      controller.begin(() -> simulation().now().toNanos(), here);
    }
    ledger = new Ledger(() -> simulation().now().toNanos(), isUsers, Tooling::rankOf, listeners);
    notices = new Notices(isUsers);
    system = new SimulatedSystem(trial, notices, transfers::get);
    Tooling.of(trial.machine)
        .instruments(new Probes())
        .interference(trial.weather == Weather.CALM ? Interference.NONE : schedule);
    simulation = trial.machine.seed(seed).faults(schedule.filter(trial.faults)).build();
  }

  /** Its counters can be read during the run and after it. */
  public Simulation simulation() {
    return simulation;
  }

  /** What a page, a trace or the figures show of a run that was recorded. */
  public Subject subject(String program) {
    Recording recorded = requireNonNull(recording);
    Platform machine =
        new Platform(
            simulation.machine().name() + ", seed " + simulation.seed(),
            simulation.linkStatistics().stream()
                .map(
                    link -> new Platform.Link(link.name(), link.busyTime().toNanos(), link.bytes()))
                .toList());
    return new Subject(
        program,
        machine,
        recorded.profile(),
        failure == null ? null : failure.report(),
        recorded.faults(),
        List.of());
  }

  public Optional<Failure> failure() {
    return Optional.ofNullable(failure);
  }

  /** What is legal but untidy, a line each. */
  public List<String> warnings() {
    return Stream.concat(findings.warnings().stream(), notices.lines().stream()).toList();
  }

  /** False once a thread that the simulation does not schedule has taken part. */
  public boolean replays() {
    return notices.replays();
  }

  public String whyItDoesNotReplay() {
    return notices.forfeit();
  }

  /** Whether it ended with its threads all waiting. */
  public boolean stalled() {
    return kind == SimulationException.Kind.DEADLOCK
        || kind == SimulationException.Kind.ENDLESS_POLLING;
  }

  /** The virtual time at which the last rank ended, or the run failed. */
  public long endNanos() {
    return endNanos;
  }

  /** What has crossed the network so far, the library's own messages included. */
  public long transfers() {
    return transfers.get();
  }

  public long bytes() {
    return bytes.get();
  }

  /** The remote writes and atomics that had not completed when it ended. */
  public Stream<Post> pendingWrites() {
    return IntStream.range(0, trial.ranks)
        .boxed()
        .flatMap(rank -> ledger.pending(rank).stream())
        .filter(post -> post.verb == Verb.WRITE || post.verb == Verb.ATOMIC);
  }

  public Optional<Recording> recording() {
    return Optional.ofNullable(recording);
  }

  /** Whether it stalled with no record of the operations, which a second run could make. */
  boolean needsExplaining() {
    return !observed && stalled();
  }

  /** A thread that blocks outside the library takes real time to find, every time. */
  boolean isCheapToRepeat() {
    return kind != SimulationException.Kind.BLOCKED_OUTSIDE && replays();
  }

  void fail(Failure why) {
    failure = why;
  }

  Run execute() throws InterruptedException {

    ClassLoader shared = trial.sharedStatics ? trial.classes.newLoader(system) : null;
    Failure ending = null;
    try (simulation;
        RankOutput opened = openOutput()) {
      output = opened;
      simulation.run(job -> runRank(job, trial.classes, shared, trial.program));
      if (checks) {
        leftovers.report(ledger, allRanks(), killed);
      }
    } catch (SimulationException e) {
      kind = e.kind();
      if (controller == null || controller.isValid()) {
        ending = e.rank().isPresent() ? ofRank(e) : ofStall(e);
      }
    }
    closeSpawned();
    failure = withMisuse(ending);
    return this;
  }

  private @Nullable RankOutput openOutput() {
    Controller judge = controller;
    if (judge != null && purpose == Purpose.EXPLORE) {
      return new RankOutput(false, () -> judge.isValid() && !judge.repeats());
    }
    return purpose.repeats() || trial.wholeLines ? new RankOutput(purpose.repeats(), null) : null;
  }

  private void runRank(
      Job job, ProgramClasses classes, @Nullable ClassLoader shared, Trial.Program program)
      throws Throwable {
    ClassLoader loader = shared == null ? classes.newLoader(system) : shared;
    ClassLoader context = shared == null ? loader : ProgramClasses.newContext(shared, system);
    RankOutput lines = output;
    if (lines != null) {
      lines.adopt(context);
    }
    Thread.currentThread().setContextClassLoader(context);
    system.begin(loader, context);

    if (controller != null) {
      controller.enter(job);
    }
    program.run(loader);
    RankCalls.enterLibrary();
  }

  private void spawn(List<Command> commands, String parent, Runnable onEnd) throws IOException {
    if (controller != null) {
      throw new IllegalArgumentException(
          "exploring does not cover spawned jobs: try seeds instead");
    }
    SpawnedClasses job = new SpawnedClasses(commands, parent);
    spawned.add(job);
    Tooling.callingRank()
        .orElseThrow()
        .spawn(
            job.size(), rank -> runRank(rank, job.classesOf(rank.rank()), null, job::run), onEnd);
  }

  private int allRanks() {
    return trial.ranks + spawned.stream().mapToInt(SpawnedClasses::size).sum();
  }

  private void closeSpawned() {
    for (SpawnedClasses job : spawned) {
      try {
        job.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private Failure ofRank(SimulationException e) {
    String report = String.valueOf(e.getMessage());
    Throwable cause = e.getCause() != null ? e.getCause() : system.failedExit();
    if (cause == null) {
      return new Failure(report, null, e.kind().toString() + Site.linesIn(report));
    }
    Stacks.trim(cause, isUsers);
    Site site = Site.of(cause, isUsers);
    return new Failure(report + "\n  at " + site, cause, cause.getClass().getName() + site);
  }

  private Failure ofStall(SimulationException e) {
    Set<String> sites =
        e.blockedThreads().stream()
            .map(thread -> Site.of(thread.stack(), isUsers).toString())
            .collect(Collectors.toCollection(TreeSet::new));
    String report =
        observed || e.kind() == SimulationException.Kind.BLOCKED_OUTSIDE
            ? new StallReport(e, ledger, allRanks(), killed, isUsers).text()
            : String.valueOf(e.getMessage());
    return new Failure(report, null, e.kind().toString() + sites);
  }

  /** Misuse comes first, since it tends to be the cause of whatever ended the run. */
  private @Nullable Failure withMisuse(@Nullable Failure ending) {
    List<String> errors = findings.errors();
    if (errors.isEmpty()) {
      return ending;
    }
    String report =
        "misuse in the run that ended at %s (seed %s):\n  %s"
            .formatted(Words.time(endNanos), simulation.seed(), String.join("\n  ", errors));
    String signature = "misuse" + Site.linesIn(errors.getFirst());
    return ending == null
        ? new Failure(report, null, signature)
        : new Failure(report + "\n" + ending.report(), ending.cause(), signature);
  }

  private final class Probes implements Instruments {
    @Override
    public @Nullable Observer observer(int rank) {
      return Observers.of(
          observed ? ledger.observer(rank) : null,
          recording == null ? null : recording.newObserver(rank));
    }

    @Override
    public @Nullable Profiler profiler(int rank) {
      return recording == null ? null : recording.profiler(rank);
    }

    @Override
    public @Nullable Policy policy(int rank) {
      return controller == null ? schedule.policy(rank) : controller.policy(rank);
    }

    @Override
    public Spawner spawner() {
      return (commands, _, parent, onEnd) -> spawn(commands, parent, () -> onEnd.accept(null));
    }

    @Override
    public @Nullable Quiescence quiescence() {
      return controller == null ? null : controller.quiescence();
    }

    @Override
    public void threadBlocked(int rank, String waitingFor, long nanos) {
      if (trial.timed) {
        RankCalls.stopClock();
      }
      if (recording != null) {
        recording.threadBlocked(waitingFor, nanos);
      }
    }

    @Override
    public void threadResumed(int rank, long nanos) {
      if (recording != null) {
        recording.threadResumed(rank, nanos);
      }
    }

    @Override
    public void threadEnded(int rank, long nanos) {
      if (recording != null) {
        recording.threadEnded(rank, nanos);
      }
    }

    @Override
    public void computed(int rank, long startNanos, long endNanos) {
      if (recording != null) {
        recording.computed(rank, startNanos, endNanos);
      }
    }

    @Override
    public void transferred(
        TransferKind kind, int fromRank, int toRank, long size, long startNanos, long endNanos) {
      // Notices come one at a time, so these need no fence.
      transfers.setOpaque(transfers.getPlain() + 1);
      bytes.setOpaque(bytes.getPlain() + size);
    }

    @Override
    public void faulted(String text, long nanos) {
      Fault fault = Fault.parse(text);
      boolean kills = fault.kind() == Fault.Kind.KILL || fault.kind() == Fault.Kind.RESTART;
      if (kills) {
        killed.addAll(fault.ranks());
      }
      if (controller != null) {
        controller.faulted(kills ? fault.ranks() : List.of());
      }
      if (recording != null) {
        recording.faulted(text, nanos);
      }
    }

    @Override
    public void replayForfeited(String cause, List<StackTraceElement> stack) {
      notices.replayForfeited(cause, stack);
    }

    @Override
    public void ended(long nanos) {
      endNanos = nanos;
      ledger.freeze();
      if (controller != null) {
        controller.ended();
      }
      if (recording != null) {
        recording.ended(nanos);
      }
    }
  }
}
