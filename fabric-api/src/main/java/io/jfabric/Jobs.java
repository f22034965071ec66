package io.jfabric;

import io.jfabric.spi.JobProvider;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;

/** Finds the calling thread's job. */
final class Jobs {
  private static final List<JobProvider> PROVIDERS =
      ServiceLoader.load(JobProvider.class, Jobs.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .sorted(Comparator.comparing(provider -> !provider.simulates()))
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
}
