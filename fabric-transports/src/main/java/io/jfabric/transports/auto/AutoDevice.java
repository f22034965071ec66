package io.jfabric.transports.auto;

import io.jfabric.Address;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.Nic;
import io.jfabric.log.Loggers;
import io.jfabric.transports.shm.ShmDevice;
import io.jfabric.transports.tcp.TcpDevice;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Both transports' devices, which sleep in one selector. */
final class AutoDevice implements Device {
  private static final Logger LOG = Loggers.of(AutoDevice.class);

  private final TcpDevice tcp;
  private final @Nullable ShmDevice shm;

  AutoDevice(Hints hints) {
    tcp = new TcpDevice(hints);
    try {
      // A fixed port's address must outlive a restart, so it cannot name shared memory.
      shm = tcp.hasFixedPort() ? null : ifPossible(() -> new ShmDevice(hints, tcp.selector()));
    } catch (RuntimeException e) {
      tcp.close();
      throw e;
    }
  }

  /** Returns null, with a warning, if there is no room or no folder. */
  static <T> @Nullable T ifPossible(Supplier<T> sharedMemory) {
    try {
      return sharedMemory.get();
    } catch (FabricException e) {
      LOG.warn("using TCP for peers on this host too: {}", e.getMessage());
      return null;
    }
  }

  @Override
  public Nic openNic(Nic.Acceptor acceptor, boolean listens) {
    return new AutoNic(acceptor, listens, shm, tcp);
  }

  @Override
  public void checkAddress(Address address) {
    Address near = AutoAddress.of(address).shm();
    if (near != null && shm != null) {
      shm.checkAddress(near);
    }
  }

  @Override
  public void setAuthKey(Address peer, String authKey) {
    tcp.setAuthKey(peer, authKey);
  }

  @Override
  public void prepareSleep() {
    tcp.prepareSleep();
    if (shm != null) {
      shm.prepareSleep();
    }
  }

  @Override
  public void sleep(long timeoutNanos) {
    tcp.sleep(timeoutNanos);
  }

  @Override
  public void finishSleep() {
    if (shm != null) {
      shm.finishSleep();
    }
    tcp.finishSleep();
  }

  @Override
  public void wake() {
    tcp.wake();
  }

  @Override
  public @Nullable Allocation allocate(long key, long bytes, int rights) {
    try {
      return shm == null ? null : shm.allocate(key, bytes, rights);
    } catch (FabricException e) {
      LOG.warn("peers will reach a region by messages, which is slower: {}", e.getMessage());
      return null;
    }
  }

  @Override
  public void close() {
    try {
      if (shm != null) {
        shm.close();
      }
    } finally {
      tcp.close();
    }
  }
}
