package io.jfabric.core;

import io.jfabric.Domain;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.ProviderInfo;
import io.jfabric.core.check.Misuse;
import io.jfabric.core.config.Config;
import io.jfabric.core.domain.DomainObject;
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
      throw Misuse.closed(this);
    }
    DomainParts parts =
        new DomainParts("domain " + ++domainsOpened, info.name(), config, devices.get());
    CoreDomain domain = new CoreDomain(this, parts);
    if (parts.rank != null) {
      parts.rank.opened(domain);
    }
    domains.add(domain);
    domain.startProgressThread(config);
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
