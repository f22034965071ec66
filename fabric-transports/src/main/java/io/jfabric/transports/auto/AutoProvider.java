package io.jfabric.transports.auto;

import io.jfabric.CompletionLevel;
import io.jfabric.Hints;
import io.jfabric.core.provider.TransportProvider;
import io.jfabric.core.spi.Device;

/** Provider {@code auto}. */
public final class AutoProvider extends TransportProvider {
  static final String NAME = "auto";

  public AutoProvider() {
    super(NAME, "shared memory to peers on this host, and TCP to the rest", CompletionLevel.INJECT);
  }

  @Override
  public Device openDevice(Hints hints) {
    return new AutoDevice(hints);
  }
}
