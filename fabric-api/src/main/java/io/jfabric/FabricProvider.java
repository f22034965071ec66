package io.jfabric;

import java.util.Optional;
import java.util.ServiceLoader;

/**
 * A provider, as {@link ServiceLoader} finds it. Thread-safe, and cheap to construct. To write one,
 * extend {@code io.jfabric.core.provider.TransportProvider}, which brings the semantics with it.
 */
public interface FabricProvider {
  /** The provider's name, capabilities and limits, by which hints are matched to it. */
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

  /**
   * Opens a fabric ({@code fi_fabric}). {@link Fabric#open(Hints)} calls this once it has chosen
   * this provider.
   *
   * @param hints those that {@link #info()} meets, and to which there is no {@link #objection}
   */
  Fabric open(Hints hints);
}
