package io.jfabric.mpj;

import io.jfabric.Job;
import io.jfabric.mpi.comm.LocalRank;

/** Finalizes a rank whose program ends without doing so, as MPJ Express lets it. */
public final class ImpliedFinalize implements Runnable {
  private volatile boolean done;

  private ImpliedFinalize() {}

  /** The calling rank's. */
  public static ImpliedFinalize current() {
    return Job.current().local(ImpliedFinalize.class, ImpliedFinalize::new);
  }

  public boolean isDone() {
    return done;
  }

  @Override
  public void run() {
    LocalRank rank = LocalRank.current();
    rank.warnOfImpliedFinalize();
    rank.finish();
    done = true;
  }
}
