package io.jfabric.transports.local;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.spi.Nic;
import io.jfabric.core.spi.RemoteAccess;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One endpoint's links. A poll reads the rings of the active links. An idle link costs nothing
 * until its writer sends a notification.
 */
final class LocalNic implements Nic {
  /** A link becomes idle after so many polls without a frame, or up to twice as many. */
  private static final int POLLS_PER_SWEEP = 2048;

  final MemoryTable memory;
  final CooperativeCopy copy = new CooperativeCopy(this::wake);
  private final Address address = Directory.newAddress();
  private final Acceptor acceptor;
  private final Runnable wake;
  private final Consumer<LocalNic> onClosed;
  private final Map<Address, LocalLink> links = new HashMap<>();
  private final List<LocalLink> active = new ArrayList<>();
  private final ArrayDeque<RemoteAccess> executed = new ArrayDeque<>();

  /** Links that peers have made and the core has yet to get. Under {@link Directory#LOCK}. */
  private final List<LocalLink> unclaimed = new ArrayList<>();

  /** Links that are new, have frames after being idle, or have ended. Under its own monitor. */
  private final ArrayDeque<LocalLink> notified = new ArrayDeque<>();

  private volatile boolean hasNotifications;
  private int pollsToSweep = POLLS_PER_SWEEP;

  LocalNic(Acceptor acceptor, MemoryTable memory, Runnable wake, Consumer<LocalNic> onClosed) {
    this.acceptor = acceptor;
    this.memory = memory;
    this.wake = wake;
    this.onClosed = onClosed;
  }

  @Override
  public Address address() {
    return address;
  }

  @Override
  public Link connect(Address peer, LinkHandler handler) {
    LocalLink link;
    synchronized (Directory.LOCK) {
      link = claimFrom(peer);
      if (link == null) {
        link = newLink(peer);
      }
    }
    link.setHandler(handler);
    links.put(peer, link);
    return link;
  }

  /** The peer may have connected first, and its link then serves both. */
  private @Nullable LocalLink claimFrom(Address peer) {
    for (int i = 0; i < unclaimed.size(); i++) {
      if (unclaimed.get(i).peerAddress().equals(peer)) {
        return unclaimed.remove(i);
      }
    }
    return null;
  }

  private LocalLink newLink(Address peer) {
    LocalLink link = new LocalLink(this, peer);
    LocalNic target = Directory.find(peer);
    if (target == null) {
      link.endSoon(ErrorCode.ECONNREFUSED, Directory.whyAbsent(peer));
      return link;
    }
    LocalLink otherEnd = new LocalLink(target, address);
    if (link.tryJoin(otherEnd, links.size())) {
      target.unclaimed.add(otherEnd);
      target.notify(otherEnd);
    }
    return link;
  }

  /** Has the next poll look at a link. Any thread may call. */
  void notify(LocalLink link) {
    synchronized (notified) {
      notified.add(link);
      hasNotifications = true;
    }
    wake();
  }

  /** Any thread may call. */
  void wake() {
    wake.run();
  }

  /** Has the next poll report an access whose bytes have moved. */
  void finishSoon(RemoteAccess access) {
    executed.add(access);
  }

  @Override
  public int poll() {
    int work = copy.help() + (hasNotifications ? takeNotifications() : 0);
    for (int i = 0; i < active.size(); i++) {
      work += active.get(i).poll();
    }
    if (--pollsToSweep == 0) {
      pollsToSweep = POLLS_PER_SWEEP;
      deactivate(false);
    }
    return executed.isEmpty() ? work : work + finishExecuted();
  }

  private int finishExecuted() {
    int count = executed.size();
    for (int i = 0; i < count; i++) {
      executed.remove().finish();
    }
    return count;
  }

  private int takeNotifications() {
    int count;
    synchronized (notified) {
      count = notified.size();
      hasNotifications = false;
    }
    for (int i = 0; i < count; i++) {
      LocalLink link;
      synchronized (notified) {
        link = notified.remove();
      }
      onNotified(link);
    }
    return count;
  }

  private void onNotified(LocalLink link) {
    if (!link.hasHandler()) {
      accept(link);
    }
    if (link.isEnding()) {
      end(link);
    } else if (!link.active) {
      link.active = true;
      active.add(link);
    }
  }

  private void accept(LocalLink link) {
    // The peer has closed any earlier link. That one's handler may claim this one as it goes down.
    LocalLink earlier = links.get(link.peerAddress());
    if (earlier != null) {
      end(earlier);
    }
    if (!link.hasHandler()) {
      synchronized (Directory.LOCK) {
        unclaimed.remove(link);
      }
      links.put(link.peerAddress(), link);
      link.setHandler(acceptor.accept(link));
    }
  }

  /** A message that was copied before its sender left must not fail with the link. */
  private void end(LocalLink link) {
    var _ = finishExecuted();
    link.goDown();
  }

  /** Called by a link as it closes. It leaves the active ones at the next sweep. */
  void forget(LocalLink link) {
    links.remove(link.peerAddress(), link);
  }

  void prepareSleep() {
    deactivate(true);
  }

  private void deactivate(boolean busyOnesToo) {
    for (int i = active.size() - 1; i >= 0; i--) {
      LocalLink link = active.get(i);
      if ((!link.takeHadFrames() || busyOnesToo) && link.tryBecomeIdle()) {
        link.active = false;
        active.set(i, active.getLast());
        active.removeLast();
      }
    }
  }

  @Override
  public void close() {
    List<LocalLink> open = new ArrayList<>(links.values());
    synchronized (Directory.LOCK) {
      Directory.remove(this);
      open.addAll(unclaimed);
      unclaimed.clear();
    }
    open.forEach(LocalLink::close);
    onClosed.accept(this);
  }
}
