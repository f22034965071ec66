package io.jfabric;

import static java.util.Objects.requireNonNull;

/** An opened provider ({@code fid_fabric}), and the way to find one. Thread-safe. */
public interface Fabric extends AutoCloseable {
  /** Opens the default provider for untagged and tagged messages. */
  static Fabric open() {
    return open(Hints.builder().build());
  }

  /**
   * Opens a provider ({@code fi_getinfo} and {@code fi_fabric}): the one that the hints name, else
   * the simulation that the calling rank runs in, else {@link Setting#PROVIDER}, else {@code auto},
   * else {@code shm}, else (never in a launched job) a simulated machine private to this process.
   *
   * @throws FabricException with {@link ErrorCode#ENODATA} and the reasons, if none matches
   */
  static Fabric open(Hints hints) {
    return Providers.installed().choose(requireNonNull(hints, "hints")).open(hints);
  }

  /** Lists the providers that match the hints, and says why the others do not. */
  static QueryResult query(Hints hints) {
    return Providers.installed().query(requireNonNull(hints, "hints"));
  }

  /** The provider's name and limits. */
  ProviderInfo info();

  /** The hints that this fabric was opened with. */
  Hints hints();

  /** Opens a domain ({@code fi_domain}). */
  Domain openDomain();

  /**
   * Closes the fabric ({@code fi_close}). Like every close here, a second one does nothing.
   *
   * @throws FabricException with {@link ErrorCode#EBUSY} while a domain is open
   */
  @Override
  void close();
}
