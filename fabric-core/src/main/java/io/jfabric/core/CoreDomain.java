package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.Access;
import io.jfabric.AddressVector;
import io.jfabric.CompletionHandler;
import io.jfabric.CompletionQueue;
import io.jfabric.Connection;
import io.jfabric.Counter;
import io.jfabric.Domain;
import io.jfabric.DomainTools;
import io.jfabric.Endpoint;
import io.jfabric.EventQueue;
import io.jfabric.Layer;
import io.jfabric.MemoryRegion;
import io.jfabric.PassiveEndpoint;
import io.jfabric.ProgressSet;
import io.jfabric.SharedReceiveQueue;
import io.jfabric.WaitSet;
import io.jfabric.Waitable;
import io.jfabric.core.completion.CoreCompletionQueue;
import io.jfabric.core.completion.CoreCounter;
import io.jfabric.core.completion.CoreEventQueue;
import io.jfabric.core.completion.CoreWaitSet;
import io.jfabric.core.completion.HandlerQueue;
import io.jfabric.core.config.Config;
import io.jfabric.core.domain.DomainObjects;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.observe.Inspectable;
import io.jfabric.core.observe.Inspector;
import io.jfabric.core.peer.CoreAddressVector;
import io.jfabric.core.progress.CoreProgressSet;
import io.jfabric.core.progress.DomainLock;
import io.jfabric.core.progress.Standby;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A domain: the factory of its objects, and the owner of its device and its threads. */
final class CoreDomain implements Domain, Inspectable {

  private static final int DEFAULT_QUEUE_SIZE = 1024;

  private final CoreFabric fabric;
  private final DomainParts parts;
  private final DomainLock lock;
  private final DomainObjects objects;
  private final CoreProgressSet everything;
  private @Nullable Standby standby;
  private final CoreDomainTools tools;

  CoreDomain(CoreFabric fabric, DomainParts parts) {
    this.fabric = fabric;
    this.parts = parts;
    tools = new CoreDomainTools(parts);
    lock = parts.lock;
    objects = parts.objects;
    everything = objects.everything();
  }

  void startProgressThread(Config config) {
    switch (config.hints.progress()) {
      case MANUAL -> {}
      case AUTO -> parts.automaticProgress.start();

      case STANDBY -> {
        standby = new Standby(lock, parts.engine, parts.waits, parts.scheduler);
        standby.start(parts.device, config.standbyNanos);
      }
    }
  }

  @Override
  public AddressVector openAddressVector() {
    return objects.open(() -> new CoreAddressVector(objects, parts.ports));
  }

  @Override
  public CompletionQueue openCompletionQueue() {
    return openCompletionQueue(DEFAULT_QUEUE_SIZE);
  }

  @Override
  public CompletionQueue openCompletionQueue(int size) {
    if (size < 1) {
      throw new IllegalArgumentException(
          "a completion queue's size must be at least 1, not " + size);
    }
    return objects.open(() -> new CoreCompletionQueue(objects, parts.roomWaiters, size));
  }

  @Override
  public CompletionQueue openHandlerQueue(CompletionHandler handler) {
    requireNonNull(handler, "handler");
    return objects.open(() -> new HandlerQueue(objects, parts.roomWaiters, handler));
  }

  @Override
  public Counter openCounter() {
    return objects.open(() -> new CoreCounter(objects));
  }

  @Override
  public EventQueue openEventQueue() {
    return objects.open(() -> new CoreEventQueue(objects));
  }

  @Override
  public WaitSet openWaitSet(Waitable... members) {
    return objects.open(() -> new CoreWaitSet(objects, List.of(members)));
  }

  @Override
  public SharedReceiveQueue openSharedReceiveQueue(CompletionQueue queue) {
    return objects.open(
        () ->
            new CoreSharedReceiveQueue(
                parts, objects.own(CoreCompletionQueue.class, requireNonNull(queue, "queue"))));
  }

  @Override
  public Endpoint.Builder endpoint() {
    lock.run(objects::checkOpen);
    return new EndpointBuilder(parts);
  }

  @Override
  public PassiveEndpoint.Builder passiveEndpoint() {
    lock.run(objects::checkOpen);
    return new CorePassiveEndpoint.ListenerBuilder(parts);
  }

  @Override
  public MemoryRegion register(MemorySegment segment, Access... access) {
    return objects.open(() -> parts.regions.register(segment, Rights.of(access)));
  }

  @Override
  public MemoryRegion allocate(long bytes, Access... access) {
    return objects.open(() -> parts.regions.allocate(bytes, Rights.of(access)));
  }

  @Override
  public List<Connection> connections() {
    return lock.call(
        () -> {
          objects.checkOpen();
          return objects.ofType(CoreConnectedEndpoint.class).stream()
              .map(CoreConnectedEndpoint::snapshot)
              .toList();
        });
  }

  @Override
  public int progress() {
    return everything.progress();
  }

  @Override
  public ProgressSet progressSet() {
    return everything;
  }

  @Override
  public DomainTools tools() {
    return tools;
  }

  @Override
  @Deprecated(since = "1.1.0")
  public void labelWaits(@Nullable Object label) {
    tools.labelWaits(label);
  }

  @Override
  @Deprecated(since = "1.1.0")
  public boolean isObserved() {
    return tools.isObserved();
  }

  @Override
  @Deprecated(since = "1.1.0")
  public boolean buffersSends() {
    return tools.buffersSends();
  }

  @Override
  @Deprecated(since = "1.1.0")
  public void report(String finding) {
    tools.report(finding);
  }

  @Override
  @Deprecated(since = "1.1.0")
  public void warn(String finding) {
    tools.warn(finding);
  }

  @Override
  public @Nullable Layer layer() {
    return tools.layer;
  }

  @Override
  public boolean isThreadSafe() {
    return lock.isThreadSafe();
  }

  @Override
  public boolean inspect(Inspector inspector) {
    return Inspections.show(parts, inspector);
  }

  @Override
  public void close() {
    lock.run(
        () -> {
          if (parts.engine.isClosed()) {
            parts.waits.awaitEnd();
            return;
          }
          objects.close();
          if (standby != null) {
            standby.stop();
          }
          parts.device.close();
        });
    fabric.forget(this);
    if (parts.rank != null) {
      parts.rank.closed(this);
    }
  }

  @Override
  public String toString() {
    return objects.toString();
  }
}
