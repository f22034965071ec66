package io.jfabric.core.progress;

import io.jfabric.core.spi.Device;

/** The sleep of the one thread that drives a domain, and the way for other threads to end it. */
public final class DeviceSleep {
  private final Device device;
  private final DomainLock lock;
  private boolean asleep;

  public DeviceSleep(Device device, DomainLock lock) {
    this.device = device;
    this.lock = lock;
  }

  /** Wakes a sleeping driver, because there is work or a deadline that it did not know of. */
  public void wake() {
    if (asleep) {
      asleep = false;
      device.wake();
    }
  }

  /** Ends the current sleep, or else the next. Needs no lock. */
  public void wakeFromOutside() {
    device.wake();
  }

  boolean isAsleep() {
    return asleep;
  }

  void prepare() {
    device.prepareSleep();
  }

  /** Lets go of the lock meanwhile. */
  void sleep(long timeoutNanos) {
    asleep = true;
    lock.leave();
    try {
      device.sleep(timeoutNanos);
    } finally {
      lock.enter();
      asleep = false;
    }
  }

  void finish() {
    device.finishSleep();
  }
}
