package io.jfabric.transports.local;

import io.jfabric.Address;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.core.spi.Nic;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One domain's NICs, its exposed memory and its sleep. */
final class LocalDevice implements Device {
  private final List<LocalNic> nics = new ArrayList<>();
  private final MemoryTable memory = new MemoryTable();
  private volatile @Nullable Thread sleeper;
  private volatile boolean wakeRequested;

  @Override
  public Nic openNic(Nic.Acceptor acceptor, boolean listens) {
    LocalNic nic = new LocalNic(acceptor, memory, this::wake, nics::remove);
    nics.add(nic);
    Directory.add(nic);
    return nic;
  }

  @Override
  public void checkAddress(Address address) {
    Directory.checkForm(address);
  }

  @Override
  public void prepareSleep() {
    for (int i = 0; i < nics.size(); i++) {
      nics.get(i).prepareSleep();
    }
  }

  @Override
  public void sleep(long timeoutNanos) {
    // Pairs with wake(): one of the two sees the other's write.
    sleeper = Thread.currentThread();
    if (!wakeRequested) {
      if (timeoutNanos == Long.MAX_VALUE) {
        LockSupport.park(this);
      } else {
        LockSupport.parkNanos(this, timeoutNanos);
      }
    }
    sleeper = null;
    wakeRequested = false;
  }

  @Override
  public void finishSleep() {}

  @Override
  public void wake() {
    wakeRequested = true;
    LockSupport.unpark(sleeper);
  }

  @Override
  public boolean expose(long key, ExposedMemory exposed) {
    memory.add(key, exposed);
    return true;
  }

  @Override
  public void withdraw(long key) {
    memory.remove(key);
  }

  @Override
  public void close() {}
}
