package mpi;

import io.jfabric.Job;
import io.jfabric.mpi.engine.TagLayout;
import org.jspecify.annotations.Nullable;

/** Where one rank stands between {@code Init} and {@code Finalize}. The job keeps one for each. */
final class Lifecycle {
  /** The tag layout to use, if not the best that the provider allows. */
  @Nullable TagLayout layout;

  volatile @Nullable LocalRank running;
  volatile boolean initialized;

  static Lifecycle current() {
    return Job.current().local(Lifecycle.class, Lifecycle::new);
  }

  boolean isFinalized() {
    return initialized && running == null;
  }
}
