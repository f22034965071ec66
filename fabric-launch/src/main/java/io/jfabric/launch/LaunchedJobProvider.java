package io.jfabric.launch;

import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.JobProvider;
import io.jfabric.launch.join.Membership;
import io.jfabric.launch.threads.ThreadRank;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives the job of the launcher that started this thread or this process, if one did. */
public final class LaunchedJobProvider implements JobProvider {
  private final boolean ranksWanted = System.getProperty(SelfLaunch.RANKS_PROPERTY) != null;

  public LaunchedJobProvider() {}

  @Override
  public @Nullable Job current() {
    Job job = ThreadRank.currentJob();
    if (job == null) {
      job = Membership.job();
    }
    if (job == null && ranksWanted) {
      SelfLaunch.fromProperty();
    }
    return job;
  }

  @Override
  public Optional<String> fabricProvider(Hints hints) {
    return ThreadRank.currentProvider(hints);
  }
}
