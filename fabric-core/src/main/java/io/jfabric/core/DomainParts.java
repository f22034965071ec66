package io.jfabric.core;

import io.jfabric.core.config.Config;
import io.jfabric.core.domain.DomainObjects;
import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.observe.Instrumented;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.observe.Policy;
import io.jfabric.core.observe.Steering;
import io.jfabric.core.peer.Ports;
import io.jfabric.core.progress.AutomaticProgress;
import io.jfabric.core.progress.DeviceSleep;
import io.jfabric.core.progress.DomainLock;
import io.jfabric.core.progress.DueWork;
import io.jfabric.core.progress.ProgressEngine;
import io.jfabric.core.progress.StallWarnings;
import io.jfabric.core.progress.Timers;
import io.jfabric.core.progress.WaitList;
import io.jfabric.core.progress.Waits;
import io.jfabric.core.region.Regions;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.Scheduler;
import io.jfabric.core.wire.Header;
import io.jfabric.internal.live.LiveRank;
import org.jspecify.annotations.Nullable;

/** Builds the parts of one domain, for the API's objects to hand to their own parts. */
final class DomainParts {
  final Config config;
  final Device device;
  final Scheduler scheduler;
  final @Nullable Observer observer;
  final @Nullable Policy policy;
  final @Nullable Steering steering;

  /** Null in a simulation. */
  final @Nullable LiveRank rank;

  final Header header = new Header();
  final BlockPool blocks = new BlockPool();

  /** The threads that wait for a slot, or for space in a completion queue. */
  final WaitList roomWaiters = WaitList.relaying();

  final DomainLock lock;
  final DeviceSleep sleep;
  final Timers timers;
  final ProgressEngine engine;
  final Waits waits;
  final DomainObjects objects;
  final AutomaticProgress automaticProgress;
  final Regions regions;
  final Ports ports;

  DomainParts(String name, String providerName, Config config, Device device) {
    this.config = config;
    this.device = device;
    scheduler = device.scheduler();
    rank = scheduler.warnsOfStalls() ? LiveRank.current() : null;
    if (device instanceof Instrumented tools) {
      observer = tools.observer();
    } else {
      observer = rank == null ? null : (Observer) rank.newObserver();
    }
    policy = device instanceof Instrumented tools ? tools.policy() : null;
    DueWork triggered = new DueWork();
    lock = new DomainLock(config.hints, triggered);
    sleep = new DeviceSleep(device, lock);
    timers = new Timers(scheduler, sleep);
    engine = new ProgressEngine(timers, triggered, sleep);
    StallWarnings stalls =
        new StallWarnings(
            scheduler.warnsOfStalls() ? config.stallNanos : 0,
            lock.admitsOtherThreads() ? rank : null);
    waits = new Waits(lock, engine, sleep, scheduler, stalls, observer);
    DomainObjects home = new DomainObjects(name + " of " + providerName, lock, engine, waits);
    objects = home;
    stalls.describeWith(() -> PendingReport.of(home));
    automaticProgress = new AutomaticProgress(lock, home.everything(), scheduler);
    regions = new Regions(home, config, device, scheduler);
    ports = new Ports(providerName, device, engine, sleep, blocks);
    steering = policy == null ? null : policy.steering();
    if (steering != null) {
      steering.opened(this::runForTool);
    }
  }

  private void runForTool(Runnable action) {
    lock.run(
        () -> {
          action.run();
          engine.recheckConditions();
          sleep.wake();
        });
  }
}
