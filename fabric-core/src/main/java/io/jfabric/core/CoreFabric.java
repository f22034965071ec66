package io.jfabric.core;

import io.jfabric.Domain;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.ProviderInfo;
import io.jfabric.core.spi.Device;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;

/** An opened provider, which hands each domain a device. */
public final class CoreFabric implements Fabric {
  private final ProviderInfo info;
  private final Config config;
  private final Supplier<Device> devices;
  private final Set<CoreDomain> domains = new LinkedHashSet<>();
  private int domainsOpened;
  private boolean closed;

  public CoreFabric(ProviderInfo info, Hints hints, Supplier<Device> devices) {
    this.info = info;
    this.config = new Config(hints);
    this.devices = devices;
  }

  @Override
  public ProviderInfo info() {
    return info;
  }

  @Override
  public Hints hints() {
    return config.hints;
  }

  @Override
  public synchronized Domain openDomain() {
    if (closed) {
      throw DomainObject.closedError(this);
    }
    CoreDomain domain = new CoreDomain(this, "domain " + ++domainsOpened, config, devices.get());
    domains.add(domain);
    domain.startProgressThread();
    return domain;
  }

  synchronized void forget(CoreDomain domain) {
    domains.remove(domain);
  }

  @Override
  public synchronized void close() {
    DomainObject.requireUnused(this, domains);
    closed = true;
  }

  @Override
  public String toString() {
    return "fabric " + info.name();
  }
}
