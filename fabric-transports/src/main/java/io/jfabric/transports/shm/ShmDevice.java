package io.jfabric.transports.shm;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Setting;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.Nic;
import io.jfabric.log.Loggers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;

/** One domain's folder, bell and NICs. */
public final class ShmDevice implements Device {
  private static final Logger LOG = Loggers.of(ShmDevice.class);

  /**
   * Writers do not fence between a frame and their look at the reader's alert. A processor has made
   * a store visible long before this is over, so the poll that follows misses nothing.
   */
  private static final long ALERT_GRACE_NANOS = 2_000;

  private static final int BELL_BACKLOG = 64;
  private static final long NANOS_PER_MILLI = 1_000_000;

  final DomainFolder folder;
  final long ringBytes;

  /** Counts the watchdog's ticks. A NIC that sees it change looks at all its links. */
  volatile int ticks;

  private final Selector selector;
  private final ServerSocketChannel bell;
  private final List<ShmNic> nics = new ArrayList<>();
  private final Map<String, PeerDomain> peers = new ConcurrentHashMap<>();
  private boolean ownsSelector;
  private int nicsOpened;
  private int regionsSweptTick;

  /**
   * Opens a device whose bell is registered with the caller's selector, which stays the caller's.
   *
   * @throws FabricException if the folder for shared memory cannot be used
   */
  public ShmDevice(Hints hints, Selector selector) {
    this.selector = selector;
    ringBytes = hints.get(Setting.SHM_RING_BYTES);
    Path base = DomainFolder.baseOf(hints);
    try {
      folder = DomainFolder.create(base);
    } catch (IOException e) {
      throw unusable(base, e);
    }
    try {
      bell = Liveness.listen(folder.path.resolve(DomainFolder.BELL), BELL_BACKLOG);
      bell.register(selector, SelectionKey.OP_ACCEPT);
    } catch (IOException e) {
      folder.close();
      throw unusable(base, e);
    }
    Watchdog.add(this);
  }

  static ShmDevice open(Hints hints) {
    Selector selector;
    try {
      selector = Selector.open();
    } catch (IOException e) {
      throw new FabricException(ErrorCode.EIO, "cannot open a selector: " + e.getMessage(), e);
    }
    try {
      ShmDevice device = new ShmDevice(hints, selector);
      device.ownsSelector = true;
      return device;
    } catch (RuntimeException e) {
      Liveness.closeQuietly(selector);
      throw e;
    }
  }

  private static FabricException unusable(Path place, IOException cause) {
    return new FabricException(
        ErrorCode.EIO,
        "cannot keep shared memory in "
            + place
            + ": "
            + cause
            + "; name a writable folder with a short path in "
            + Setting.SHM_DIRECTORY,
        cause);
  }

  /** Whether the files of the NIC at this address can be opened from here. */
  public boolean reaches(Address shmAddress) {
    ShmAddress peer = ShmAddress.of(shmAddress);
    Path nicFolder = new PeerDomain(folder.base, peer.domain()).nicFolder(peer.nic());
    try {
      return DomainFolder.haveOneOwner(nicFolder, folder.path)
          && Files.isWritable(nicFolder.resolve(ControlPage.FILE));
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public Nic openNic(Nic.Acceptor acceptor, boolean listens) {
    try {
      ShmNic nic = new ShmNic(this, new ShmAddress(folder.domain, nicsOpened++), acceptor);
      nics.add(nic);
      return nic;
    } catch (IOException e) {
      throw unusable(folder.path, e);
    }
  }

  void forget(ShmNic nic) {
    nics.remove(nic);
  }

  @Override
  public void checkAddress(Address address) {
    var _ = ShmAddress.of(address);
  }

  @Override
  public Allocation allocate(long key, long bytes, int rights) {
    try {
      return RegionFile.create(folder.path, key, bytes, rights);
    } catch (IOException e) {
      throw unusable(folder.path, e);
    }
  }

  PeerDomain retainPeer(String name) {
    PeerDomain peer = peers.computeIfAbsent(name, unknown -> new PeerDomain(folder.base, unknown));
    peer.links++;
    return peer;
  }

  void releasePeer(PeerDomain peer) {
    if (--peer.links == 0) {
      peers.remove(peer.name);
      peer.unmapRegions(true);
    }
  }

  void unmapClosedRegions() {
    if (regionsSweptTick != ticks) {
      regionsSweptTick = ticks;
      peers.values().forEach(peer -> peer.unmapRegions(false));
    }
  }

  /** For the watchdog's thread. */
  Collection<PeerDomain> peers() {
    return peers.values();
  }

  /** Called by the watchdog's thread, the only writer of {@link #ticks}. */
  @SuppressWarnings("NonAtomicVolatileUpdate")
  void tick(Set<Path> deadFolders) {
    for (PeerDomain peer : peers.values()) {
      if (deadFolders.contains(peer.folder)) {
        peer.dead = true;
      }
    }
    if (!peers.isEmpty()) {
      ticks++;
      wake();
    }
  }

  @Override
  public void prepareSleep() {
    silenceBell();
    for (int i = 0; i < nics.size(); i++) {
      nics.get(i).prepareSleep();
    }
    for (long startNanos = System.nanoTime();
        System.nanoTime() - startNanos < ALERT_GRACE_NANOS; ) {
      Thread.onSpinWait();
    }
  }

  @Override
  public void sleep(long timeoutNanos) {
    try {
      selector.select(
          key -> {},
          timeoutNanos == Long.MAX_VALUE ? 0 : Math.ceilDiv(timeoutNanos, NANOS_PER_MILLI));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot sleep on the bell in " + folder.path, e);
    }
  }

  @Override
  public void finishSleep() {
    for (int i = 0; i < nics.size(); i++) {
      nics.get(i).finishSleep();
    }
  }

  /** Done before a sleep and not after it, when a message is waiting. */
  private void silenceBell() {
    try {
      for (SocketChannel ring = bell.accept(); ring != null; ring = bell.accept()) {
        ring.close();
      }
    } catch (IOException e) {
      // Out of descriptors: the bell keeps ringing, so waits spin until some are free.
      LOG.debug("Cannot answer the bell in {}", folder.path, e);
    }
  }

  @Override
  public void wake() {
    selector.wakeup();
  }

  @Override
  public void close() {
    Watchdog.remove(this);
    Liveness.closeQuietly(bell);
    if (ownsSelector) {
      Liveness.closeQuietly(selector);
    }
    folder.close();
  }
}
