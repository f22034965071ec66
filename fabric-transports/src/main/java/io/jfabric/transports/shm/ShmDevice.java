package io.jfabric.transports.shm;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Setting;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.Nic;
import io.jfabric.internal.os.FileDescriptors;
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
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** One domain's folder, doorbell and NICs. */
public final class ShmDevice implements Device {
  private static final Logger LOG = Loggers.of(ShmDevice.class);

  /**
   * Writers do not fence between a frame and their look at the reader's notification. A processor
   * has made a store visible long before this is over, so the poll that follows misses nothing.
   */
  private static final long NOTIFY_GRACE_NANOS = 2_000;

  private static final int DOORBELL_BACKLOG = 64;
  private static final long NANOS_PER_MILLI = 1_000_000;

  final DomainFolder folder;
  final FileAllocator allocator;
  final long ringBytes;

  /** Counts the watchdog's ticks. A NIC that sees it change looks at all its links. */
  volatile int ticks;

  private final Selector selector;
  private final ServerSocketChannel doorbell;
  private final Watchdog watchdog;
  private final MonitorServer monitorServer;
  private final List<ShmNic> nics = new ArrayList<>();
  private final Map<String, PeerDomain> peers = new ConcurrentHashMap<>();
  private volatile boolean closed;
  private boolean ownsSelector;
  private boolean warnedOfDoorbell;
  private int nicsOpened;
  private int regionsSweptTick;

  /**
   * Opens a device whose doorbell is registered with the caller's selector, which stays the
   * caller's.
   *
   * @throws FabricException if the folder for shared memory cannot be used
   */
  public ShmDevice(Hints hints, Selector selector) {
    this.selector = selector;
    ringBytes = hints.get(Setting.SHM_RING_BYTES);
    Path base = DomainFolder.baseOf(hints);
    allocator = new FileAllocator(base, hints.get(Setting.CONNECT_TIMEOUT));
    Watchdog acquired = null;
    DomainFolder created = null;
    ServerSocketChannel listening = null;
    try {
      acquired = Watchdog.acquire();
      created = DomainFolder.create(base);
      listening = UnixSockets.listen(created.path.resolve(DomainFolder.DOORBELL), DOORBELL_BACKLOG);
      listening.register(selector, SelectionKey.OP_ACCEPT);
      monitorServer = acquired.serve(created.livenessSocket(), selector::wakeup);
    } catch (IOException e) {
      UnixSockets.closeQuietly(listening);
      if (created != null) {
        created.close();
      }
      if (acquired != null) {
        acquired.release();
      }
      throw unusable(base, e);
    }
    watchdog = acquired;
    folder = created;
    doorbell = listening;
    watchdog.add(folder.path, this);
  }

  static ShmDevice open(Hints hints) {
    Selector selector = FileDescriptors.openSelector();
    try {
      ShmDevice device = new ShmDevice(hints, selector);
      device.ownsSelector = true;
      return device;
    } catch (RuntimeException e) {
      UnixSockets.closeQuietly(selector);
      throw e;
    }
  }

  private static FabricException unusable(Path place, IOException cause) {
    if (FileDescriptors.areExhausted(cause)) {
      return FileDescriptors.failure("cannot keep shared memory in " + place, cause);
    }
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
    Path nicFolder =
        DomainFolder.pathOf(folder.base, peer.domain()).resolve(Integer.toString(peer.nic()));
    try {
      return DomainFolder.haveOneOwner(nicFolder, folder.path)
          && Files.isWritable(nicFolder.resolve(ControlPage.FILE));
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public Nic openNic(Nic.Acceptor acceptor, boolean listens) {
    folder.requireFiles();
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
  public @Nullable Allocation allocate(long key, long bytes, int rights) {
    try {
      return RegionFile.create(folder.path, key, bytes, rights, allocator);
    } catch (IOException e) {
      if (Files.notExists(folder.path)) {
        LOG.warn(
            "peers will reach a region by messages, which is slower: the files in {} {}",
            folder.path,
            DomainFolder.DELETED);
        return null;
      }
      throw unusable(folder.path, e);
    }
  }

  PeerDomain retainPeer(String name) {
    PeerDomain peer =
        peers.computeIfAbsent(name, unknown -> new PeerDomain(unknown, folder, watchdog));
    peer.links++;
    return peer;
  }

  void releasePeer(PeerDomain peer) {
    if (--peer.links == 0) {
      peers.remove(peer.name);
      peer.monitor.close();
      peer.unmapRegions(true);
    }
  }

  void unmapClosedRegions() {
    if (regionsSweptTick != ticks) {
      regionsSweptTick = ticks;
      peers.values().forEach(peer -> peer.unmapRegions(false));
    }
  }

  /** Any thread may ask. */
  boolean isClosed() {
    return closed;
  }

  /** Called by the watchdog's thread, the only writer of {@link #ticks}. */
  @SuppressWarnings("NonAtomicVolatileUpdate")
  void tick() {
    monitorServer.resumeAccepting();
    peers.values().forEach(peer -> peer.monitor.tick());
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
        System.nanoTime() - startNanos < NOTIFY_GRACE_NANOS; ) {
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
      throw new UncheckedIOException("cannot sleep on the doorbell in " + folder.path, e);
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
      for (SocketChannel ring = doorbell.accept(); ring != null; ring = doorbell.accept()) {
        ring.close();
      }
    } catch (IOException e) {
      if (!warnedOfDoorbell) {
        warnedOfDoorbell = true;
        LOG.warn(
            "Waits spin, since the doorbell in {} cannot be reset: {}",
            folder.path,
            FileDescriptors.describe(e));
      }
    }
  }

  @Override
  public void wake() {
    selector.wakeup();
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    watchdog.remove(folder.path);
    monitorServer.close();
    UnixSockets.closeQuietly(doorbell);
    if (ownsSelector) {
      UnixSockets.closeQuietly(selector);
    }
    folder.close();
    watchdog.release();
  }
}
