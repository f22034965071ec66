package io.jfabric.sim.run;

import io.jfabric.Job;
import io.jfabric.JobProvider;
import io.jfabric.sim.Simulation;
import io.jfabric.sim.engine.RankProcess;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rank that the calling thread belongs to, and so the source of a simulated {@link Job}. */
public final class CurrentRank implements JobProvider {
  private static final ThreadLocal<@Nullable SimJob> JOB =
      new InheritableThreadLocal<>() {
        @Override
        protected @Nullable SimJob childValue(@Nullable SimJob parent) {
          if (parent == null || isMakingCarrier()) {
            return null;
          }
          parent.noteNewThread();
          return parent;
        }
      };

  public CurrentRank() {}

  public static Optional<Simulation> simulation() {
    return Optional.ofNullable(job()).map(job -> job.world);
  }

  /** Charges the calling rank without a switch of threads. */
  public static void charge(Duration time) {
    required("charge time").charge(time);
  }

  /** Ends the calling rank alone, or the run if the status is not 0. Does not return. */
  public static void exit(int status) {
    required("exit").exit(status);
  }

  /**
   * Whether any rank of the caller's run has made a thread that the simulation does not schedule.
   */
  public static boolean runHasPlainThreads() {
    return required("ask about threads").run.hasPlainThreads;
  }

  /** The JDK makes a carrier for virtual threads on whichever of them first needs one more. */
  private static boolean isMakingCarrier() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    frame -> frame.getClassName().equals("jdk.internal.misc.CarrierThread")));
  }

  @Override
  public @Nullable Job current() {
    return job();
  }

  @Override
  public boolean simulates() {
    return true;
  }

  /** A pool's thread may outlive the run that made it, and is then nobody's. */
  static @Nullable SimJob job() {
    SimJob job = JOB.get();
    return job == null || job.run.isOver() ? null : job;
  }

  static SimJob required(String action) {
    SimJob job = job();
    if (job == null) {
      throw new IllegalStateException(
          "only a simulated rank can " + action + ": call this within Simulation.run");
    }
    return job;
  }

  static @Nullable RankProcess processIn(World world) {
    SimJob job = job();
    return job == null || job.world != world ? null : job.life.process();
  }

  static void become(SimJob job) {
    JOB.set(job);
  }
}
