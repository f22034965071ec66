package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.Access;
import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.CompletionQueue;
import io.jfabric.Connection;
import io.jfabric.Counter;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.EventQueue;
import io.jfabric.MemoryRegion;
import io.jfabric.PassiveEndpoint;
import io.jfabric.Progress;
import io.jfabric.ProgressSet;
import io.jfabric.SharedReceiveQueue;
import io.jfabric.Threading;
import io.jfabric.WaitSet;
import io.jfabric.Waitable;
import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.observe.Instrumented;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.observe.Policy;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.Scheduler;
import io.jfabric.core.wire.Header;
import io.jfabric.log.Loggers;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** The lock, the device and the shared services of one domain, and the factory of its objects. */
final class CoreDomain implements Domain {
  private static final Logger LOG = Loggers.of(CoreDomain.class);
  private static final int DEFAULT_QUEUE_SIZE = 1024;

  final Config config;
  final Device device;
  final Scheduler scheduler;
  final @Nullable Observer observer;
  final @Nullable Policy policy;
  final Header header = new Header();
  final BlockPool blocks = new BlockPool();
  final Timers timers;
  final Waits waits;
  final Regions regions;
  final Triggers triggers = new Triggers();

  /** Holds every port of the domain. */
  final CoreProgressSet everything;

  /** The sets that have sources of the application's. */
  final List<CoreProgressSet> setsWithSources = new ArrayList<>(0);

  boolean closed;

  private final CoreFabric fabric;
  private final String name;
  private final @Nullable ReentrantLock lock;
  private final Set<DomainObject> objects = new LinkedHashSet<>();
  private int objectsOpened;
  private long remotesMet;
  private long posts;

  CoreDomain(CoreFabric fabric, String name, Config config, Device device) {
    this.fabric = fabric;
    this.name = name;
    this.config = config;
    this.device = device;
    scheduler = device.scheduler();
    observer = device instanceof Instrumented tools ? tools.observer() : null;
    policy = device instanceof Instrumented tools ? tools.policy() : null;
    lock = config.hints.threading() == Threading.SAFE ? new ReentrantLock() : null;
    waits = new Waits(this);
    timers = new Timers(scheduler, waits::nudge);
    regions = new Regions(this);
    everything = new CoreProgressSet(this, null);
  }

  /**
   * Starts a call from the application. Never nested, since the core calls no application code
   * inside one.
   */
  @SuppressWarnings("LockNotBeforeTry") // Every caller pairs it with leave() in a finally block.
  void enter() {
    if (lock != null) {
      lock.lock();
    }
  }

  /** Ends a call, after starting the operations that it has triggered. */
  void leave() {
    try {
      triggers.startDue();
    } finally {
      if (lock != null) {
        lock.unlock();
      }
    }
  }

  /** Runs a call that is off the data path. */
  <T> T call(Supplier<T> action) {
    enter();
    try {
      return action.get();
    } finally {
      leave();
    }
  }

  void run(Runnable action) {
    enter();
    try {
      action.run();
    } finally {
      leave();
    }
  }

  boolean isThreadSafe() {
    return lock != null;
  }

  boolean othersWantTheLock() {
    return lock != null && lock.hasQueuedThreads();
  }

  int nextObjectNumber() {
    return ++objectsOpened;
  }

  long nextRemoteNumber() {
    return ++remotesMet;
  }

  /** Orders transmits across the endpoints, since one counter may trigger those of several. */
  long nextPostNumber() {
    return ++posts;
  }

  String providerName() {
    return fabric.info().name();
  }

  void checkOpen() {
    if (closed) {
      throw DomainObject.closedError(this);
    }
  }

  /** Makes an object and counts it among the domain's. */
  <T extends DomainObject> T open(Supplier<T> factory) {
    return call(
        () -> {
          checkOpen();
          T object = factory.get();
          objects.add(object);
          return object;
        });
  }

  void forget(DomainObject object) {
    objects.remove(object);
  }

  /** Takes an argument that must be an open object of this domain. */
  <T extends DomainObject> T own(Class<T> type, Object argument) {
    if (!type.isInstance(argument) || type.cast(argument).domain != this) {
      throw new IllegalArgumentException(
          argument
              + " was not opened by this "
              + this
              + "; objects work together only within one domain");
    }
    T object = type.cast(argument);
    object.checkOpen();
    return object;
  }

  void checkAddress(Address address) {
    if (!requireNonNull(address, "address").provider().equals(providerName())) {
      throw new IllegalArgumentException(
          "the address "
              + address
              + " belongs to provider "
              + address.provider()
              + ", but this fabric is "
              + providerName()
              + "; open the same provider on both sides");
    }
    device.checkAddress(address);
  }

  <T> List<T> objectsOf(Class<T> type) {
    return objects.stream().filter(type::isInstance).map(type::cast).toList();
  }

  void startProgressThread() {
    if (config.hints.progress() == Progress.AUTO) {
      scheduler.startDaemon("jfabric-progress", () -> run(waits::driveUntilClosed));
    }
  }

  @Override
  public AddressVector openAddressVector() {
    return open(() -> new CoreAddressVector(this));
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
    return open(() -> new CoreCompletionQueue(this, size));
  }

  @Override
  public Counter openCounter() {
    return open(() -> new CoreCounter(this));
  }

  @Override
  public EventQueue openEventQueue() {
    return open(() -> new CoreEventQueue(this));
  }

  @Override
  public WaitSet openWaitSet(Waitable... members) {
    return open(() -> new CoreWaitSet(this, List.of(members)));
  }

  @Override
  public SharedReceiveQueue openSharedReceiveQueue(CompletionQueue queue) {
    return open(
        () ->
            new CoreSharedReceiveQueue(
                this, own(CoreCompletionQueue.class, requireNonNull(queue, "queue"))));
  }

  @Override
  public Endpoint.Builder endpoint() {
    run(this::checkOpen);
    return new EndpointBuilder(this);
  }

  @Override
  public PassiveEndpoint.Builder passiveEndpoint() {
    run(this::checkOpen);
    return new CorePassiveEndpoint.ListenerBuilder(this);
  }

  @Override
  public MemoryRegion register(MemorySegment segment, Access... access) {
    return open(() -> regions.register(segment, Rights.of(access)));
  }

  @Override
  public MemoryRegion allocate(long bytes, Access... access) {
    return open(() -> regions.allocate(bytes, Rights.of(access)));
  }

  @Override
  public List<Connection> connections() {
    return call(
        () -> {
          checkOpen();
          return objectsOf(CoreConnectedEndpoint.class).stream()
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
  public void labelWaits(@Nullable Object label) {
    waits.label(label);
  }

  @Override
  public boolean isObserved() {
    return observer != null;
  }

  @Override
  public boolean buffersSends() {
    return policy == null || policy.eagerLimitBytes(0) >= 0;
  }

  @Override
  public void report(String finding) {
    tell(finding, Observer::finding);
  }

  @Override
  public void warn(String finding) {
    tell(finding, Observer::warning);
  }

  private void tell(String finding, BiConsumer<Observer, String> how) {
    requireNonNull(finding, "finding");
    Observer watching = observer;
    if (watching == null) {
      LOG.warn("{}", finding);
    } else {
      run(() -> how.accept(watching, finding));
    }
  }

  @Override
  public void close() {
    run(
        () -> {
          if (closed) {
            waits.awaitEnd();
          } else {
            DomainObject.requireUnused(this, objects);
            closed = true;
            waits.endAll();
            device.close();
          }
        });
    fabric.forget(this);
  }

  @Override
  public String toString() {
    return name + " of " + providerName();
  }
}
