package io.jfabric.sim.run;

import static java.util.Objects.requireNonNull;

import io.jfabric.internal.Quantities;
import io.jfabric.sim.Simulation.RankMain;
import io.jfabric.sim.SimulationException.Kind;
import io.jfabric.sim.engine.Event;
import io.jfabric.sim.engine.Picos;
import io.jfabric.sim.engine.Stall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One execution of a program on every rank, from their start to the outcome. */
final class Run {
  final SimNames names;

  private final World world;
  private final JobRanks initial;
  private final Map<Integer, SimJob> jobs = new HashMap<>();
  private final List<SimJob> allJobs = new ArrayList<>();
  private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private int ranksAtWork;
  private boolean halted;
  private volatile boolean over;
  private @Nullable Stall stall;
  private @Nullable RunFailedException failure;

  Run(World world, RankMain main) {
    this.world = world;
    initial = JobRanks.initial(world, main);
    names = new SimNames(world);
  }

  /** The lock is held exactly once, and is let go while the ranks run. */
  void execute(Duration patience) throws InterruptedException {
    world.lifecycle.begin();
    try {
      for (int rank = 0; rank < initial.size; rank++) {
        start(world.life(rank));
      }
      Stall standstill = world.lifecycle.supervise(Quantities.toNanos(patience));
      if (standstill != null) {
        stalled(standstill);
      }
      if (stall != null) {
        failure = RunFailedException.ofStall(world, stall, this::hasEnded);
      }
      world.engine.instruments().ended(Picos.toNanos(world.engine.nowPicos()));
    } finally {
      halt();
      world.lifecycle.unwind(allJobs.stream().map(job -> job.life.process()).toList());
      over = true;
      allJobs.forEach(CurrentRank::forget);
    }
    if (failure != null) {
      throw (RunFailedException) failure.fillInStackTrace();
    }
  }

  boolean isOver() {
    return over;
  }

  void start(Life life) {
    start(life, initial);
  }

  void spawn(int ranks, int node, RankMain main, Runnable onEnd) {
    JobRanks spawned = JobRanks.spawned(world, jobs.size(), ranks, node, main, onEnd);
    for (int rank = 0; rank < ranks; rank++) {
      start(world.spawnedLife(spawned.first + rank, node), spawned);
    }
  }

  private void start(Life life, JobRanks ranks) {
    SimJob job = new SimJob(world, this, life, ranks);
    jobs.put(life.rank(), job);
    allJobs.add(job);
    ranksAtWork++;
    ranks.barrier.admit(job.rank());
    job.startMain(ranks.main, loader);
  }

  /** A rank's last thread that counts has ended, or it has asked to exit. */
  void exited(SimJob job) {
    if (job.finish()) {
      world.lifecycle.end(job.life.process());
      job.life.host().exit();
      if (ranksAtWork > 1) {
        job.ranks.rankExited();
      }
      oneFewer();
    }
  }

  void killed(int rank) {
    SimJob job = requireNonNull(jobs.get(rank));
    boolean wasAtWork = job.finish();
    // As an event of its own, so that the restart which may follow at once counts first.
    world.engine.schedule(
        Event.of(
            rank,
            () -> {
              if (jobs.get(rank) == job) {
                initial.barrier.dismiss(rank);
              }
              if (wasAtWork) {
                oneFewer();
              }
            }),
        world.engine.nowPicos());
  }

  /** The first failure ends the run. Later ones are the effects of ending it. */
  void fail(Kind kind, int rank, int exitCode, String what, @Nullable Throwable cause) {
    if (!halted) {
      failure = RunFailedException.ofRank(world, kind, rank, exitCode, what, cause);
      halt();
    }
  }

  void stalled(Stall how) {
    if (!halted) {
      stall = how;
      halt();
    }
  }

  private void oneFewer() {
    if (--ranksAtWork == 0) {
      halt();
    }
  }

  private void halt() {
    if (!halted) {
      halted = true;
      world.lifecycle.halt();
    }
  }

  private boolean hasEnded(int rank) {
    return requireNonNull(jobs.get(rank)).isFinished();
  }
}
