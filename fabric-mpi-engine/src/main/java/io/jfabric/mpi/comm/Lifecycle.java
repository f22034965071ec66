package io.jfabric.mpi.comm;

import io.jfabric.Job;
import io.jfabric.mpi.engine.TagLayout;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Where one rank stands between {@code Init} and {@code Finalize}. The job keeps one for each. */
public final class Lifecycle implements AutoCloseable {
  /** The tag layout to use, if not the best that the provider allows. */
  public @Nullable TagLayout layout;

  volatile @Nullable LocalRank running;
  volatile @Nullable LocalRank finalized;
  volatile boolean initialized;

  /** Has an open endpoint, from within {@code Init} until {@code Finalize}. */
  final AtomicReference<@Nullable LocalRank> unclosed = new AtomicReference<>();

  public static Lifecycle current() {
    return Job.current().local(Lifecycle.class, Lifecycle::new);
  }

  public boolean isInitialized() {
    return initialized;
  }

  /** Closes what the end of a process would have, for a rank that was a thread. */
  @Override
  public void close() {
    LocalRank rank = unclosed.getAndSet(null);
    if (rank != null) {
      rank.close();
    }
  }

  public boolean isFinalized() {
    return initialized && running == null;
  }
}
