package io.jfabric.transports.shm;

import io.jfabric.Hints;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.TransportProvider;

/** Provider {@code shm}. */
public final class ShmProvider extends TransportProvider {
  public ShmProvider() {
    super(ShmAddress.PROVIDER, "shared memory between the processes of one host");
  }

  @Override
  public Device openDevice(Hints hints) {
    return ShmDevice.open(hints);
  }
}
