package io.jfabric.mpi.comm;

import io.jfabric.Job;
import io.jfabric.mpi.engine.TagLayout;
import org.jspecify.annotations.Nullable;

/** Where one rank stands between {@code Init} and {@code Finalize}. The job keeps one for each. */
public final class Lifecycle {
  /** The tag layout to use, if not the best that the provider allows. */
  public @Nullable TagLayout layout;

  volatile @Nullable LocalRank running;
  volatile boolean initialized;

  public static Lifecycle current() {
    return Job.current().local(Lifecycle.class, Lifecycle::new);
  }

  public boolean isInitialized() {
    return initialized;
  }

  public boolean isFinalized() {
    return initialized && running == null;
  }
}
