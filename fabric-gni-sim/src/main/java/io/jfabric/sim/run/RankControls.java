package io.jfabric.sim.run;

import io.jfabric.sim.engine.JvmThreads;
import io.jfabric.sim.engine.PlainThreads;
import io.jfabric.sim.observe.CallingRank;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A tool's hold on one life of a rank. */
public final class RankControls implements CallingRank {
  private static final long JOIN_MILLIS = 20;

  /** A worker that has been given a task looks idle until the system runs it. */
  private static final int IDLE_LOOKS = 10;

  private final SimJob job;
  private final World world;
  private final PlainThreads plain;

  private RankControls(SimJob job) {
    this.job = job;
    world = job.world;
    plain = world.lifecycle.plainThreads();
  }

  public static Optional<CallingRank> find() {
    return Optional.ofNullable(CurrentRank.job()).map(RankControls::new);
  }

  /** Notes that the calling thread, if it is a rank's, has read the real clock. */
  public static void noteRealClockRead() {
    SimJob job = CurrentRank.inherited();
    if (job != null) {
      job.world.threads.noteRealClockRead();
    }
  }

  @Override
  public void charge(Duration time) {
    job.chargeWithoutSwitch(time);
  }

  @Override
  public void exit(int status) {
    job.exit(status);
  }

  @Override
  public void claim(ClassLoader classes) {
    CurrentRank.claim(job, classes);
    plain.includeCommonPool();
  }

  @Override
  public void atExit(Runnable awaitThreads, Runnable runHooks) {
    job.setAtExit(awaitThreads, runHooks);
  }

  @Override
  public boolean isScheduled() {
    return job.isKeptAliveBy(Thread.currentThread());
  }

  @Override
  public boolean hasTurn() {
    return world.threads.hasTurn();
  }

  @Override
  public void spawn(int ranks, Main main, Runnable onEnd) {
    world.change(() -> job.run.spawn(ranks, job.ranks.nodeOf(job.rank()), main::run, onEnd));
  }

  @Override
  public boolean runHasPlainThreads() {
    return plain.anyWereMade();
  }

  @Override
  public boolean commonPoolIsBusy() {
    return plain.commonPoolIsBusy();
  }

  @Override
  public void noteUnusedThread() {
    world.change(plain::noteUnused);
  }

  @Override
  public List<Thread> awaitPlainThreads(ClassLoader context) throws InterruptedException {
    for (int idleLooks = 0; job.madeThreads; ) {
      List<Thread> left =
          JvmThreads.all()
              .filter(thread -> !thread.isDaemon() && thread.getContextClassLoader() == context)
              .toList();
      Thread busy =
          left.stream().filter(thread -> !JvmThreads.isIdleWorker(thread)).findFirst().orElse(null);
      idleLooks = busy == null ? idleLooks + 1 : 0;
      if (left.isEmpty() || idleLooks > IDLE_LOOKS) {
        noteJoining(null);
        return left;
      }
      Thread awaited = busy == null ? left.getFirst() : busy;
      noteJoining(awaited);
      awaited.join(JOIN_MILLIS);
    }
    return List.of();
  }

  private void noteJoining(@Nullable Thread thread) {
    world.change(() -> world.threads.noteJoining(thread));
  }
}
