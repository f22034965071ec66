package io.jfabric.testkit.check;

import io.jfabric.launch.load.ProgramClasses;
import io.jfabric.sim.FaultScript;
import io.jfabric.sim.Simulation;
import io.jfabric.tools.profile.Recording;
import io.jfabric.tools.watch.Words;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A program, a machine and the checks to make: all that a run needs but its seed. */
public final class Trial {
  /** What each rank does. */
  @FunctionalInterface
  public interface Program {
    /** The loader has the rank's own copy of the program's classes. */
    void run(ClassLoader loader) throws Throwable;
  }

  final Simulation.Builder machine;
  final int ranks;
  final ProgramClasses classes;
  final Program program;

  public Weather weather = Weather.CALM;
  public FaultScript faults = FaultScript.empty();

  /** Whether to look for misuse. Without it, a stalled run is repeated to explain it. */
  public boolean checks = true;

  /** Whether what is legal but untidy fails the run too. */
  public boolean strict;

  /** Whether to repeat a run that passes, and fail it if the two differ. */
  public boolean twice;

  public boolean shrinks = true;
  public boolean sharedStatics;
  public boolean everyExitFails;

  /** Whether the JDK's clocks show virtual time to the program's classes. */
  public boolean virtualClocks;

  /** Whether a rank lives on, as a JVM does, while it has plain threads that are no daemons. */
  public boolean awaitsThreads;

  /** Whether the classes charge for their computing, so that no two runs are the same. */
  public boolean timed;

  /** Whether to keep the ranks' unfinished lines of output apart. */
  public boolean wholeLines;

  public Supplier<@Nullable Recording> recordings = () -> null;

  /** Told of each run as it starts, repeats included. */
  public Consumer<Run> onStart = _ -> {};

  /** The trial takes the builder over. */
  public Trial(Simulation.Builder machine, int ranks, ProgramClasses classes, Program program) {
    this.machine = machine.ranks(ranks);
    this.ranks = ranks;
    this.classes = classes;
    this.program = program;
  }

  /** Runs one seed, and repeats it as far as that explains a failure. */
  public Run run(long seed) throws InterruptedException {
    Run run = execute(seed, Run.Purpose.FIRST, null);
    if (run.needsExplaining()) {
      execute(seed, Run.Purpose.EXPLAIN, null)
          .failure()
          .filter(run.failure().orElseThrow()::isLike)
          .ifPresent(run::fail);
    }
    Failure failure = run.failure().orElse(null);
    boolean disturbed = weather != Weather.CALM || !faults.steps().isEmpty();
    if (failure == null && twice) {
      compare(run, execute(seed, Run.Purpose.COMPARE, null));
    } else if (failure != null && shrinks && disturbed && !timed && run.isCheapToRepeat()) {
      var shrinker = new Shrinker(failure, allowed -> execute(seed, Run.Purpose.SHRINK, allowed));
      run.fail(failure.and(shrinker.explain()));
    }
    return run;
  }

  /**
   * Runs once under a controller.
   *
   * @param holdsOutput whether to print the program's output at the end, and only if it is new
   */
  public Run run(long seed, Controller controller, boolean holdsOutput)
      throws InterruptedException {
    Run run =
        new Run(
            this, seed, holdsOutput ? Run.Purpose.EXPLORE : Run.Purpose.FIRST, null, controller);
    onStart.accept(run);
    return run.execute();
  }

  private Run execute(long seed, Run.Purpose purpose, @Nullable Predicate<Schedule.Choice> allowed)
      throws InterruptedException {
    Run run = new Run(this, seed, purpose, allowed, null);
    onStart.accept(run);
    return run.execute();
  }

  private static void compare(Run first, Run second) {
    String headline =
        "the program is not deterministic (seed %s): take time and threads from the Job, and seed what is random.\n"
            .formatted(first.simulation().seed());
    first
        .posts
        .firstDifference(second.posts)
        .or(
            () ->
                second.failure().map(failure -> "Only the second run failed: " + failure.report()))
        .or(
            () ->
                first.simulation().digest() == second.simulation().digest()
                    ? Optional.empty()
                    : Optional.of(
                        "The runs posted the same, but computed or waited differently, and ended at %s and %s."
                            .formatted(
                                Words.time(first.endNanos()), Words.time(second.endNanos()))))
        .ifPresent(difference -> first.fail(new Failure(headline + difference, null, "differs")));
  }
}
