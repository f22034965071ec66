package io.jfabric;

import java.util.List;
import java.util.Optional;

/** Finds the calling thread's job. */
final class Jobs {
  private static final List<JobProvider> PROVIDERS =
      Services.load(
              JobProvider.class,
              "io.jfabric.sim.run.CurrentRank",
              "io.jfabric.launch.LaunchedJobProvider")
          .stream()
          .sorted((one, other) -> Boolean.compare(other.simulates(), one.simulates()))
          .toList();
  private static final Job ALONE = new JobOfOne();

  private Jobs() {}

  static Job current() {
    for (int i = 0; i < PROVIDERS.size(); i++) {
      Job job = PROVIDERS.get(i).current();
      if (job != null) {
        return job;
      }
    }
    return ALONE;
  }

  static Optional<String> fabricProvider(Hints hints) {
    for (JobProvider provider : PROVIDERS) {
      Optional<String> name = provider.fabricProvider(hints);
      if (name.isPresent()) {
        return name;
      }
    }
    return Optional.empty();
  }
}
