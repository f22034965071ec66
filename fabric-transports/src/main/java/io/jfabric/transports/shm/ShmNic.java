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
 * One endpoint's links. A poll reads the control page's signal and the rings of the hot links; a
 * link that has been quiet for a while cools, and costs nothing until its writer stirs it.
 */
final class ShmNic implements Nic {
  private static final Logger LOG = Loggers.of(ShmNic.class);

  /** Every so many polls, the hot links are checked for a closed peer and for quiet. */
  private static final int POLLS_PER_SWEEP = 256;

  /** How many sweeps a link must be quiet for before it asks for an alert. */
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
  private final List<ShmLink> hot = new ArrayList<>();
  private final List<ShmLink> retired = new ArrayList<>();

  /** The hot link, if there is just one: the usual case, without a list's indirections. */
  private @Nullable ShmLink onlyHot;

  private long dials;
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
    // The peer may have dialled first. One file then does, and what it holds is not missed.
    LinkFile offered = control.isSignalled() ? takeOffer(link.peer) : null;
    if (offered != null) {
      link.accept(offered);
    } else {
      int links = byPeer.size();
      link.dial(
          device.folder,
          device.allocator,
          self,
          dials++,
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
    heat(link);
    return link;
  }

  @Override
  public int poll() {
    polling = true;
    int work = control.isSignalled() ? onSignal() : 0;
    if (onlyHot != null) {
      work += onlyHot.poll();
    } else {
      for (int i = 0; i < hot.size(); i++) {
        work += hot.get(i).poll();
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
    if ((signal & ControlPage.STIRRED) != 0) {
      for (int word = 0;
          word * Long.SIZE < Math.min(bySlot.size(), ControlPage.SLOT_BITS);
          word++) {
        for (long bits = control.takeStirred(word); bits != 0; bits &= bits - 1) {
          heatSlots(word * Long.SIZE + Long.numberOfTrailingZeros(bits));
        }
      }
    }
    if ((signal & ControlPage.NEW_LINK) != 0) {
      offers().forEach(this::onOffer);
    }
    // Counted as work, so that a wait does not fall asleep before it has asked for new alerts.
    return 1;
  }

  private void heatSlots(int bit) {
    for (int slot = bit; slot < bySlot.size(); slot += ControlPage.SLOT_BITS) {
      ShmLink link = bySlot.get(slot);
      if (link != null) {
        heat(link);
      }
    }
  }

  private void heat(ShmLink link) {
    if (!link.hot && bySlot.get(link.slot) == link) {
      link.hot = true;
      link.quietSweeps = 0;
      hot.add(link);
      noteHotLinks();
    }
    if (link.isEnding()) {
      pollsToSweep = 1;
    }
  }

  private void noteHotLinks() {
    onlyHot = hot.size() == 1 ? hot.getFirst() : null;
  }

  private void onOffer(LinkFile.Offer offer) {
    ShmLink known = byPeer.get(offer.dialler());
    if (known != null && !known.awaitsPeer()) {
      // Its handler may dial again as it goes down.
      known.supersede();
      known = byPeer.get(offer.dialler());
    }
    LinkFile file = take(offer);
    if (file != null && known != null) {
      known.merge(file);
      heat(known);
    } else if (file != null) {
      ShmLink link = newLink(offer.dialler());
      link.accept(file);
      link.setHandler(acceptor.accept(link));
      heat(link);
    }
  }

  private @Nullable LinkFile takeOffer(ShmAddress dialler) {
    return offers().stream()
        .filter(offer -> offer.dialler().equals(dialler))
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
          "{} refuses a link from {}: {}", address, offer.dialler().toAddress(), e.getMessage());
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
   * Ends the links that are over and cools the quiet ones; at a watchdog's tick, looks at the cold
   * too.
   */
  private int sweep() {
    pollsToSweep = POLLS_PER_SWEEP;
    int work = 0;
    if (seenTick != device.ticks) {
      seenTick = device.ticks;
      work += onTick();
    }
    // A failed dial is reported only when no offer from that peer can be waiting.
    if (control.isSignalled()) {
      work += onSignal();
    }
    for (int i = 0; i < hot.size(); i++) {
      work += hot.get(i).checkEnd();
    }
    for (int i = hot.size() - 1; i >= 0; i--) {
      ShmLink link = hot.get(i);
      if (!link.hot || cools(link)) {
        link.hot = false;
        hot.set(i, hot.getLast());
        hot.removeLast();
        noteHotLinks();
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
      if (link != null && !link.hot && (link.isEnding() || link.hasFrame())) {
        heat(link);
        work++;
      }
    }
    return work;
  }

  /**
   * A quiet link first asks for an alert, and cools only a whole sweep later. A frame whose writer
   * just missed the request has long been seen by then.
   */
  private boolean cools(ShmLink link) {
    boolean quiet = link.readPosition() == link.sweptPosition;
    link.sweptPosition = link.readPosition();
    link.quietSweeps =
        quiet && (link.quietSweeps < QUIET_SWEEPS || link.isAlertPending())
            ? link.quietSweeps + 1
            : 0;
    if (link.quietSweeps == QUIET_SWEEPS) {
      link.requestAlert();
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
      link.hot = false;
      pollsToSweep = 1;
    } else {
      hot.remove(link);
      noteHotLinks();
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
    for (int i = 0; i < hot.size(); i++) {
      hot.get(i).requestAlert();
    }
    pollsToSweep = 1;
  }

  void finishSleep() {
    asleep = false;
    control.setAsleep(false);
  }

  @Override
  public void close() {
    // The folder goes first, so that nobody can dial from here on; those who have are turned away.
    Path gone = folder.resolveSibling(self.nic() + ".gone");
    try {
      Files.move(folder, gone, StandardCopyOption.ATOMIC_MOVE);
      for (LinkFile.Offer offer : LinkFile.offersIn(gone)) {
        turnAway(offer);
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

  private void turnAway(LinkFile.Offer offer) {
    LinkFile file = take(offer);
    if (file != null) {
      ShmLink known = byPeer.get(offer.dialler());
      if (known != null) {
        known.close();
      }
      newLink(offer.dialler()).turnAway(file);
    }
  }
}
