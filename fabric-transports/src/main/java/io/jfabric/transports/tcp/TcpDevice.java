package io.jfabric.transports.tcp;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.Nic;
import io.jfabric.internal.live.LiveRank;
import io.jfabric.internal.os.FileDescriptors;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What the NICs of one domain share: their settings, their buffers, and the selector that the
 * domain sleeps in. Public for provider {@code auto}.
 */
public final class TcpDevice implements Device {
  private final TcpSettings settings;
  private final Selector selector;
  private final TcpIoThread ioThread;
  private final BufferPool buffers = new BufferPool();
  private final SegmentViews views = new SegmentViews();
  private final List<TcpNic> nics = new ArrayList<>();

  /** What the sleeper found. Only it touches this, and it hands it over in {@link #finishSleep}. */
  private final List<RecordStream> selectedInSleep = new ArrayList<>();

  private final Consumer<SelectionKey> collect = this::collect;

  // A selector forgets a wake-up in any select, also one that does not sleep; this remembers it.
  private final AtomicBoolean wakeRequested = new AtomicBoolean();
  private volatile boolean asleep;
  private boolean sleepPrepared;
  private boolean selectorChanged;

  public TcpDevice(Hints hints) {
    selector = FileDescriptors.openSelector();
    try {
      Job job = Job.current();
      settings = TcpSettings.of(hints, job, HostAddress::all);
      if (job.localRanks().size() < job.size() && job.authKey().isPresent()) {
        LiveRank.current().listen(job, settings.listenAt().getAddress(), settings.advertisedHost());
      }
      ioThread = TcpIoThread.acquire();
    } catch (IOException e) {
      Sockets.close(selector);
      throw FileDescriptors.failure("cannot open a domain", e);
    } catch (RuntimeException e) {
      Sockets.close(selector);
      throw e;
    }
  }

  /** Another transport may register channels with no attachment here, to end {@link #sleep}. */
  public Selector selector() {
    return selector;
  }

  /** Whether endpoints have a fixed port, and so an address that can be written by hand. */
  public boolean hasFixedPort() {
    return settings.listenAt().getPort() != 0;
  }

  @Override
  public Nic openNic(Nic.Acceptor acceptor, boolean listens) {
    return openNic(
        acceptor, listens, tcpAddress -> Address.parse(TcpProvider.NAME + "://" + tcpAddress));
  }

  /** Opens a NIC whose address the caller writes, in the form that {@link TcpAddress} reads. */
  public Nic openNic(Nic.Acceptor acceptor, boolean listens, Function<TcpAddress, Address> naming) {
    TcpNic nic = new TcpNic(this, acceptor, listens, naming);
    nics.add(nic);
    return nic;
  }

  @Override
  public void checkAddress(Address address) {
    var _ = TcpAddress.of(address);
  }

  @Override
  public void setAuthKey(Address peer, String authKey) {
    settings.keysOfOtherJobs().put(peer, new JobKey(authKey.getBytes(StandardCharsets.UTF_8)));
  }

  @Override
  public void prepareSleep() {
    for (int i = 0; i < nics.size(); i++) {
      nics.get(i).prepareSleep();
    }
    sleepPrepared = true;
  }

  @Override
  public void sleep(long timeoutNanos) {
    // Pairs with wake(): one of the two sees the other's write.
    asleep = true;
    try {
      if (!wakeRequested.get()) {
        boolean forever = timeoutNanos == Long.MAX_VALUE;
        selector.select(collect, forever ? 0 : Math.ceilDiv(timeoutNanos, 1_000_000));
      }
    } catch (IOException e) {
      throw selectFailed(e);
    } finally {
      asleep = false;
      wakeRequested.set(false);
    }
  }

  private void collect(SelectionKey key) {
    if (key.attachment() instanceof RecordStream stream) {
      selectedInSleep.add(stream);
    }
  }

  @Override
  public void finishSleep() {
    sleepPrepared = false;
    for (int i = 0; i < selectedInSleep.size(); i++) {
      selectedInSleep.get(i).onSelected();
    }
    selectedInSleep.clear();
    if (selectorChanged) {
      applySelectorChanges();
    }
  }

  @Override
  public void wake() {
    wakeRequested.set(true);
    if (asleep) {
      selector.wakeup();
    }
  }

  boolean isSleepPrepared() {
    return sleepPrepared;
  }

  /** Marks the streams that are ready. A sleeper holds the selector, and will do that instead. */
  void selectNow() {
    if (!sleepPrepared) {
      try {
        selector.selectNow(TcpDevice::dispatch);
      } catch (IOException e) {
        throw selectFailed(e);
      }
    }
  }

  private static void dispatch(SelectionKey key) {
    if (key.attachment() instanceof RecordStream stream) {
      stream.onSelected();
    }
  }

  /** A new interest counts, and a closed socket is freed, only from the next select on. */
  void applySelectorChanges() {
    selectorChanged = sleepPrepared;
    if (sleepPrepared) {
      wake();
    } else {
      selectNow();
    }
  }

  private static FabricException selectFailed(IOException cause) {
    return new FabricException(
        ErrorCode.EIO, "cannot wait for TCP sockets: " + Sockets.describe(cause), cause);
  }

  TcpSettings settings() {
    return settings;
  }

  TcpIoThread ioThread() {
    return ioThread;
  }

  BufferPool buffers() {
    return buffers;
  }

  SegmentViews views() {
    return views;
  }

  void remove(TcpNic nic) {
    nics.remove(nic);
  }

  @Override
  public void close() {
    if (selector.isOpen()) {
      Sockets.close(selector);
      buffers.close();
      ioThread.release();
    }
  }
}
