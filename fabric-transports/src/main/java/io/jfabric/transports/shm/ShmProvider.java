package io.jfabric.transports.shm;

import io.jfabric.Hints;
import io.jfabric.core.provider.TransportProvider;
import io.jfabric.core.spi.Device;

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
