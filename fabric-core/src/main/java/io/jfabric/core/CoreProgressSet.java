package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.ProgressSet;
import io.jfabric.ProgressSource;
import io.jfabric.internal.Quantities;
import io.jfabric.log.Loggers;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** The ports and sources behind one queue, counter or domain. */
final class CoreProgressSet implements ProgressSet {
  private static final Logger LOG = Loggers.of(CoreProgressSet.class);
  private static final Port[] NO_PORTS = {};
  private static final List<Source> NO_SOURCES = List.of();

  private final CoreDomain domain;
  private final @Nullable DomainObject owner;
  private Port[] ports = NO_PORTS;
  private int[] portAdditions = {};

  // Replaced and never changed, since a pass walks it without the lock.
  private List<Source> sources = NO_SOURCES;

  private int domainCovers;
  private int waiterCount;
  private @Nullable ConditionWaiter spareWaiter;

  /** The owner is null for the domain's own set. */
  CoreProgressSet(CoreDomain domain, @Nullable DomainObject owner) {
    this.domain = domain;
    this.owner = owner;
  }

  void addPort(Port port) {
    int index = Arrays.asList(ports).indexOf(port);
    if (index < 0) {
      index = ports.length;
      ports = Arrays.copyOf(ports, index + 1);
      portAdditions = Arrays.copyOf(portAdditions, index + 1);
      ports[index] = port;
    }
    portAdditions[index]++;
  }

  void removePort(Port port) {
    int index = Arrays.asList(ports).indexOf(port);
    if (--portAdditions[index] == 0) {
      int later = ports.length - index - 1;
      System.arraycopy(ports, index + 1, ports, index, later);
      System.arraycopy(portAdditions, index + 1, portAdditions, index, later);
      ports = Arrays.copyOf(ports, index + later);
      portAdditions = Arrays.copyOf(portAdditions, index + later);
    }
  }

  /** Adds (+1) or removes (-1) a reason to poll every port, as a region is reached through any. */
  void coverDomain(int change) {
    domainCovers += change;
  }

  /**
   * One pass, under the lock. That is let go while a source runs, so the owner may have closed
   * after it.
   */
  int run() {
    int work = pollPorts();
    if (owner == null) {
      return work + runSources(domain, false);
    }
    return sources == NO_SOURCES ? work : work + runOwnSources();
  }

  boolean hasSources() {
    return sources != NO_SOURCES;
  }

  int pollPorts() {
    int work = 0;
    Port[] polled = domainCovers > 0 ? domain.everything.ports : ports;
    // The usual case, without a loop's set-up.
    if (polled.length == 1) {
      work = polled[0].progress();
    } else {
      for (Port port : polled) {
        work += port.progress();
      }
    }
    work += domain.timers.fireDue() + domain.triggers.startDue();
    if (work > 0) {
      domain.waits.polled.signalAll();
    }
    return work;
  }

  /** Runs the sources of the domain's sets: of all, or of those that somebody waits on. */
  static int runSources(CoreDomain domain, boolean awaitedOnly) {
    int work = 0;
    for (int i = 0; i < domain.setsWithSources.size(); i++) {
      CoreProgressSet set = domain.setsWithSources.get(i);
      if (!awaitedOnly || set.waiterCount > 0) {
        work += set.runOwnSources();
      }
    }
    return work;
  }

  static boolean waitersHaveSources(CoreDomain domain) {
    for (int i = 0; i < domain.setsWithSources.size(); i++) {
      if (domain.setsWithSources.get(i).waiterCount > 0) {
        return true;
      }
    }
    return false;
  }

  private int runOwnSources() {
    int work = 0;
    List<Source> pass = sources;
    for (int i = 0; i < pass.size(); i++) {
      work += pass.get(i).run();
    }
    if (work > 0) {
      domain.waits.polled.signalAll();
    }
    return work;
  }

  void attend(int change) {
    waiterCount += change;
    if (change > 0 && !sources.isEmpty()) {
      domain.waits.nudge();
    }
  }

  boolean isClosed() {
    return owner == null ? domain.closed : owner.closed;
  }

  /** Drops the sources and ends the waits of a set whose owner has closed. */
  void release() {
    setSources(List.of());
    domain.waits.polled.signalAll();
  }

  private void checkOpen() {
    if (isClosed()) {
      throw DomainObject.closedError(owner == null ? domain : owner);
    }
  }

  @Override
  public void add(ProgressSource source) {
    requireNonNull(source, "source");
    domain.run(
        () -> {
          checkOpen();
          Source known = find(source);
          if (known == null) {
            setSources(Stream.concat(sources.stream(), Stream.of(new Source(source))).toList());
            domain.waits.nudge();
          } else {
            known.additions++;
          }
        });
  }

  @Override
  public void remove(ProgressSource source) {
    requireNonNull(source, "source");
    domain.run(
        () -> {
          checkOpen();
          Source known = find(source);
          if (known == null) {
            throw new IllegalArgumentException(
                source
                    + " is not in this progress set; remove the very object that was added, as often as it was");
          }
          if (--known.additions == 0) {
            setSources(sources.stream().filter(other -> other != known).toList());
          }
        });
  }

  private @Nullable Source find(ProgressSource source) {
    return sources.stream().filter(known -> known.source == source).findFirst().orElse(null);
  }

  private void setSources(List<Source> replacement) {
    if (replacement.isEmpty()) {
      domain.setsWithSources.remove(this);
    } else if (sources.isEmpty()) {
      domain.setsWithSources.add(this);
    }
    sources = replacement.isEmpty() ? NO_SOURCES : replacement;
  }

  @Override
  public int progress() {
    int work;
    domain.enter();
    try {
      checkOpen();
      work = run();
    } finally {
      domain.leave();
    }
    if (work == 0) {
      domain.scheduler.idle();
    }
    return work;
  }

  @Override
  public boolean await(BooleanSupplier condition, Duration timeout) throws InterruptedException {
    requireNonNull(condition, "condition");
    long timeoutNanos = Quantities.toNanos(timeout);
    domain.enter();
    ConditionWaiter waiter =
        spareWaiter == null ? new ConditionWaiter(this, condition, "a condition") : spareWaiter;
    spareWaiter = null;
    waiter.condition = condition;
    try {
      checkOpen();
      boolean held = domain.waits.polled.await(waiter, timeoutNanos);
      if (waiter.thrown != null) {
        throw waiter.thrown;
      }
      checkOpen();
      return held;
    } finally {
      waiter.condition = () -> false;
      waiter.thrown = null;
      spareWaiter = waiter;
      domain.leave();
    }
  }

  @Override
  public void signal() {
    if (!domain.isThreadSafe()) {
      domain.device.wake();
      return;
    }
    domain.enter();
    try {
      domain.waits.polled.signalAll();
    } finally {
      domain.leave();
    }
  }

  private final class Source {
    final ProgressSource source;
    int additions = 1;
    private boolean running;
    private boolean failedBefore;

    Source(ProgressSource source) {
      this.source = source;
    }

    int run() {
      if (running || additions == 0) {
        return 0;
      }
      running = true;
      domain.leave();
      try {
        return Math.max(0, source.progress());
      } catch (RuntimeException e) {
        if (!failedBefore) {
          LOG.warn(
              "The progress source {} failed; it stays in its set, and later failures are not logged",
              source,
              e);
        }
        failedBefore = true;
        return 0;
      } finally {
        domain.enter();
        running = false;
      }
    }
  }
}
