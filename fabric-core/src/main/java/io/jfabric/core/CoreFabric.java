package io.jfabric.core;

import io.jfabric.Domain;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.ProviderInfo;
import io.jfabric.core.spi.Device;
import java.util.function.Supplier;

/** An opened provider, which hands each domain a device. */
public final class CoreFabric implements Fabric {
  private final ProviderInfo info;
  private final Hints hints;
  private final Supplier<Device> devices;

  public CoreFabric(ProviderInfo info, Hints hints, Supplier<Device> devices) {
    this.info = info;
    this.hints = hints;
    this.devices = devices;
  }

  @Override
  public ProviderInfo info() {
    return info;
  }

  @Override
  public Hints hints() {
    return hints;
  }

  @Override
  public Domain openDomain() {
    throw new UnsupportedOperationException(devices.toString());
  }

  @Override
  public void close() {}
}
