package io.jfabric;

import java.util.Optional;
import java.util.ServiceLoader;

/**
 * A provider, as {@link ServiceLoader} finds it. Thread-safe, and cheap to construct. To write one,
 * extend {@code io.jfabric.core.provider.TransportProvider}, which brings the semantics with it.
 */
public interface FabricProvider {
  ProviderInfo info();

  /**
   * Why the provider cannot serve these hints here, as the rest of a sentence that its name starts.
   */
  default Optional<String> objection(Hints hints) {
    return Optional.empty();
  }

  /** Whether the calling thread is a rank of this provider's simulation. */
  default boolean runsCurrentThread() {
    return false;
  }

  Fabric open(Hints hints);
}
