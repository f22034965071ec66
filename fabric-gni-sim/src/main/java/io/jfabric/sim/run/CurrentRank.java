package io.jfabric.sim.run;

import io.jfabric.Job;
import io.jfabric.JobProvider;
import io.jfabric.sim.Simulation;
import io.jfabric.sim.engine.RankProcess;
import java.lang.StackWalker.Option;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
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

  /** The loaders of ranks' own classes, while their runs last. */
  private static final Map<ClassLoader, SimJob> BY_LOADER = new ConcurrentHashMap<>();

  public CurrentRank() {}

  public static Optional<Simulation> simulation() {
    return Optional.ofNullable(job()).map(job -> job.world);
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

  static @Nullable SimJob job() {
    SimJob job = inherited();
    return job != null || BY_LOADER.isEmpty() ? job : ownerOfCaller();
  }

  /** A pool's thread may outlive the run that made it, and is then nobody's. */
  static @Nullable SimJob inherited() {
    SimJob job = JOB.get();
    return job == null || job.run.isOver() ? null : job;
  }

  /** The common pool's threads inherit nothing, so the code that one runs says whose it is. */
  private static @Nullable SimJob ownerOfCaller() {
    SimJob owner =
        StackWalker.getInstance(Set.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_HIDDEN_FRAMES))
            .walk(
                frames ->
                    frames
                        .flatMap(
                            frame -> Stream.ofNullable(frame.getDeclaringClass().getClassLoader()))
                        .flatMap(loader -> Stream.ofNullable(BY_LOADER.get(loader)))
                        .findFirst())
            .orElse(null);
    if (owner != null && owner.sharesClasses) {
      throw new IllegalStateException(
          "the thread \""
              + Thread.currentThread().getName()
              + "\" has no rank, since all ranks share their classes: drop --shared-statics, or use an executor that the rank makes");
    }
    return owner;
  }

  static void claim(SimJob job, ClassLoader classes) {
    job.classes = classes;
    SimJob first = BY_LOADER.putIfAbsent(classes, job);
    if (first != null) {
      first.sharesClasses = true;
    }
  }

  static void forget(SimJob job) {
    if (job.classes != null) {
      BY_LOADER.remove(job.classes);
    }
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
