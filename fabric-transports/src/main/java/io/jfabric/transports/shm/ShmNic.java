package io.jfabric.transports.shm;

import io.jfabric.Address;
import io.jfabric.FabricException;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.spi.Nic;
import io.jfabric.internal.os.FileDescriptors;
import io.jfabric.log.Loggers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * One endpoint's links. A poll reads the control page's signal and the rings of the active links; a
 * link that has been quiet for a while becomes idle, and costs nothing until its writer sends a
 * notification.
 */
final class ShmNic implements Nic {
  private static final Logger LOG = Loggers.of(ShmNic.class);

  /** Every so many polls, the active links are checked for a closed peer and for quiet. */
  private static final int POLLS_PER_SWEEP = 256;

  /** How many sweeps a link must be quiet for before it asks for a notification. */
  private static final int QUIET_SWEEPS = 16;

  /** An endpoint's first links get whole rings, the next ones a quarter, and the rest an eighth. */
  private static final int WHOLE_RINGS = 4;

  private static final int QUARTER_RINGS = 32;

  /** From {@link #prepareSleep} to {@link #finishSleep}. */
  boolean asleep;

  private final ShmDevice device;
  private final ShmAddress self;
  private final Address address;
  private final Path folder;
  private final ControlPage control;
  private final Acceptor acceptor;
  private final Map<ShmAddress, ShmLink> byPeer = new HashMap<>();
  private final List<@Nullable ShmLink> bySlot = new ArrayList<>();
  private final BitSet takenSlots = new BitSet();
  private final List<ShmLink> active = new ArrayList<>();
  private final List<ShmLink> retired = new ArrayList<>();

  /** The active link, if there is just one: the usual case, without a list's indirections. */
  private @Nullable ShmLink onlyActive;

  private long linksInitiated;
  private int pollsToSweep = POLLS_PER_SWEEP;
  private int seenTick;
  private boolean polling;
  private boolean offersStuck;

  ShmNic(ShmDevice device, ShmAddress self, Acceptor acceptor) throws IOException {
    this.device = device;
    this.self = self;
    this.acceptor = acceptor;
    address = self.toAddress();
    folder = device.folder.path.resolve(Integer.toString(self.nic()));
    Files.createDirectory(folder, DomainFolder.privately(folder, "rwx------"));
    try {
      control = ControlPage.create(folder, device.allocator);
    } catch (IOException | RuntimeException e) {
      DomainFolder.remove(folder);
      throw e;
    }
  }

  @Override
  public Address address() {
    return address;
  }

  @Override
  public Link connect(Address peerAddress, LinkHandler handler) {
    ShmLink link = newLink(ShmAddress.of(peerAddress));
    link.setHandler(handler);
    // The peer may have connected first. One file then does, and what it holds is not missed.
    LinkFile offered = control.isSignalled() ? takeOffer(link.peer) : null;
    if (offered != null) {
      link.accept(offered);
    } else {
      int links = byPeer.size();
      link.connect(
          device.folder,
          device.allocator,
          self,
          linksInitiated++,
          device.ringBytes / (links <= WHOLE_RINGS ? 1 : links <= QUARTER_RINGS ? 4 : 8));
    }
    pollsToSweep = 1;
    return link;
  }

  private ShmLink newLink(ShmAddress peer) {
    int slot = takenSlots.nextClearBit(0);
    takenSlots.set(slot);
    if (slot == bySlot.size()) {
      bySlot.add(null);
    }
    ShmLink link = new ShmLink(this, peer, device.retainPeer(peer.domain()), slot);
    bySlot.set(slot, link);
    byPeer.put(peer, link);
    activate(link);
    return link;
  }

  @Override
  public int poll() {
    polling = true;
    int work = control.isSignalled() ? onSignal() : 0;
    if (onlyActive != null) {
      work += onlyActive.poll();
    } else {
      for (int i = 0; i < active.size(); i++) {
        work += active.get(i).poll();
      }
    }
    if (--pollsToSweep <= 0 || seenTick != device.ticks) {
      work += sweep();
    }
    polling = false;
    return work;
  }

  private int onSignal() {
    long signal = control.takeSignal();
    if ((signal & ControlPage.SLOT_READY) != 0) {
      for (int word = 0;
          word * Long.SIZE < Math.min(bySlot.size(), ControlPage.SLOT_BITS);
          word++) {
        for (long bits = control.takeReady(word); bits != 0; bits &= bits - 1) {
          activateSlots(word * Long.SIZE + Long.numberOfTrailingZeros(bits));
        }
      }
    }
    if ((signal & ControlPage.NEW_LINK) != 0) {
      offers().forEach(this::onOffer);
    }
    // Counted as work, so that a wait does not fall asleep before it has asked for new
    // notifications.
    return 1;
  }

  private void activateSlots(int bit) {
    for (int slot = bit; slot < bySlot.size(); slot += ControlPage.SLOT_BITS) {
      ShmLink link = bySlot.get(slot);
      if (link != null) {
        activate(link);
      }
    }
  }

  private void activate(ShmLink link) {
    if (!link.active && bySlot.get(link.slot) == link) {
      link.active = true;
      link.quietSweeps = 0;
      active.add(link);
      noteActiveLinks();
    }
    if (link.isEnding()) {
      pollsToSweep = 1;
    }
  }

  private void noteActiveLinks() {
    onlyActive = active.size() == 1 ? active.getFirst() : null;
  }

  private void onOffer(LinkFile.Offer offer) {
    ShmLink known = byPeer.get(offer.initiator());
    if (known != null && !known.awaitsPeer()) {
      // Its handler may connect again as it goes down.
      known.supersede();
      known = byPeer.get(offer.initiator());
    }
    LinkFile file = take(offer);
    if (file != null && known != null) {
      known.merge(file);
      activate(known);
    } else if (file != null) {
      ShmLink link = newLink(offer.initiator());
      link.accept(file);
      link.setHandler(acceptor.accept(link));
      activate(link);
    }
  }

  private @Nullable LinkFile takeOffer(ShmAddress initiator) {
    return offers().stream()
        .filter(offer -> offer.initiator().equals(initiator))
        .findFirst()
        .map(this::take)
        .orElse(null);
  }

  private List<LinkFile.Offer> offers() {
    try {
      return LinkFile.offersIn(folder);
    } catch (IOException e) {
      retryOffers(e);
      return List.of();
    }
  }

  private @Nullable LinkFile take(LinkFile.Offer offer) {
    try {
      return LinkFile.take(offer);
    } catch (FabricException e) {
      LOG.warn(
          "{} refuses a link from {}: {}", address, offer.initiator().toAddress(), e.getMessage());
    } catch (IOException e) {
      retryOffers(e);
    }
    return null;
  }

  /**
   * Out of descriptors or mappings, perhaps. The offer stays, and is tried again at the next tick.
   */
  private void retryOffers(IOException cause) {
    if (!(cause instanceof NoSuchFileException)) {
      if (!offersStuck) {
        LOG.warn(
            "{} cannot take a new link, and will keep trying: {}",
            address,
            FileDescriptors.describe(cause));
      }
      offersStuck = true;
    }
  }

  /**
   * Ends the links that are over and stops polling the quiet ones; at a watchdog's tick, checks the
   * idle ones too.
   */
  private int sweep() {
    pollsToSweep = POLLS_PER_SWEEP;
    int work = 0;
    if (seenTick != device.ticks) {
      seenTick = device.ticks;
      work += onTick();
    }
    // A failure to connect is reported only when no offer from that peer can be waiting.
    if (control.isSignalled()) {
      work += onSignal();
    }
    for (int i = 0; i < active.size(); i++) {
      work += active.get(i).checkEnd();
    }
    for (int i = active.size() - 1; i >= 0; i--) {
      ShmLink link = active.get(i);
      if (!link.active || becomesIdle(link)) {
        link.active = false;
        active.set(i, active.getLast());
        active.removeLast();
        noteActiveLinks();
      }
    }
    unmapRetired();
    return work;
  }

  private int onTick() {
    if (offersStuck) {
      control.signal(ControlPage.NEW_LINK);
    }
    device.unmapClosedRegions();
    int work = 0;
    for (int slot = 0; slot < bySlot.size(); slot++) {
      ShmLink link = bySlot.get(slot);
      if (link != null) {
        link.checkOffer();
      }
      if (link != null && !link.active && (link.isEnding() || link.hasFrame())) {
        activate(link);
        work++;
      }
    }
    return work;
  }

  /**
   * A quiet link first asks for a notification, and becomes idle only a whole sweep later. A frame
   * whose writer just missed the request has long been seen by then.
   */
  private boolean becomesIdle(ShmLink link) {
    boolean quiet = link.readPosition() == link.sweptPosition;
    link.sweptPosition = link.readPosition();
    link.quietSweeps =
        quiet && (link.quietSweeps < QUIET_SWEEPS || link.isNotificationPending())
            ? link.quietSweeps + 1
            : 0;
    if (link.quietSweeps == QUIET_SWEEPS) {
      link.requestNotification();
    }
    return link.quietSweeps > QUIET_SWEEPS + 1 && !link.hasFrame();
  }

  /** Called by a link as it closes. */
  void retire(ShmLink link) {
    byPeer.remove(link.peer, link);
    bySlot.set(link.slot, null);
    takenSlots.clear(link.slot);
    retired.add(link);
    if (polling) {
      link.active = false;
      pollsToSweep = 1;
    } else {
      active.remove(link);
      noteActiveLinks();
      unmapRetired();
    }
  }

  private void unmapRetired() {
    while (!retired.isEmpty()) {
      device.releasePeer(retired.removeLast().unmap());
    }
  }

  void prepareSleep() {
    asleep = true;
    control.setAsleep(true);
    for (int slot = 0; slot < bySlot.size(); slot++) {
      ShmLink link = bySlot.get(slot);
      if (link != null) {
        link.askForRoomIfFull();
      }
    }
    for (int i = 0; i < active.size(); i++) {
      active.get(i).requestNotification();
    }
    pollsToSweep = 1;
  }

  void finishSleep() {
    asleep = false;
    control.setAsleep(false);
  }

  @Override
  public void close() {
    // The folder goes first, so that nobody can connect from here on; those who have are rejected.
    Path gone = folder.resolveSibling(self.nic() + ".gone");
    try {
      Files.move(folder, gone, StandardCopyOption.ATOMIC_MOVE);
      for (LinkFile.Offer offer : LinkFile.offersIn(gone)) {
        reject(offer);
      }
    } catch (IOException e) {
      LOG.debug("Cannot clear {}: {}", folder, e.toString());
    }
    List.copyOf(byPeer.values()).forEach(ShmLink::close);
    unmapRetired();
    DomainFolder.remove(gone);
    control.close();
    device.forget(this);
  }

  private void reject(LinkFile.Offer offer) {
    LinkFile file = take(offer);
    if (file != null) {
      ShmLink known = byPeer.get(offer.initiator());
      if (known != null) {
        known.close();
      }
      newLink(offer.initiator()).reject(file);
    }
  }
}
