package io.jfabric.transports.local;

import io.jfabric.Hints;
import io.jfabric.core.provider.TransportProvider;
import io.jfabric.core.spi.Device;

/** Provider {@code local}. */
public final class LocalProvider extends TransportProvider {
  static final String NAME = "local";

  public LocalProvider() {
    super(NAME, "memory of one JVM, for ranks that are threads");
  }

  @Override
  public Device openDevice(Hints hints) {
    return new LocalDevice();
  }
}
