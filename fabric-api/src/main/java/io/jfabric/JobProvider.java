package io.jfabric;

import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** A source of {@link Job#current()}, as {@link ServiceLoader} finds it. Thread-safe. */
public interface JobProvider {
  /** The job of the calling thread, if this provider runs it. The same object every time. */
  @Nullable Job current();

  /**
   * The fabric provider that the calling thread's launcher has chosen for hints that name none. It
   * comes before {@link Setting#PROVIDER}. Asking does not join the job.
   */
  default Optional<String> fabricProvider(Hints hints) {
    return Optional.empty();
  }

  /** Simulators are asked before launchers, since a launched process may run a simulation. */
  default boolean simulates() {
    return false;
  }
}
