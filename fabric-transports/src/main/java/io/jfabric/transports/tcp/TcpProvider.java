package io.jfabric.transports.tcp;

import io.jfabric.CompletionLevel;
import io.jfabric.Hints;
import io.jfabric.core.provider.TransportProvider;
import io.jfabric.core.spi.Device;

/** Provider {@code tcp}. */
public final class TcpProvider extends TransportProvider {
  static final String NAME = "tcp";

  public TcpProvider() {
    super(NAME, "TCP between the processes of any hosts", CompletionLevel.INJECT);
  }

  @Override
  public Device openDevice(Hints hints) {
    return new TcpDevice(hints);
  }
}
