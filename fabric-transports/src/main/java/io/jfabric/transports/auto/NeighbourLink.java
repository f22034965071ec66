package io.jfabric.transports.auto;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.core.spi.BulkLane;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.log.Loggers;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The link to a peer on this host, over one {@link Route}: shared memory if it can be had, else
 * TCP.
 *
 * <p>Both sides may connect at once by different transports, and then shared memory wins. It
 * carries frames at once, while TCP carries none until both sides have greeted on it, which a side
 * does not do while it has a route by shared memory. It keeps the peer's TCP route in reserve
 * instead, until the peer withdraws it or the route by shared memory ends.
 */
final class NeighbourLink implements Link {
  private static final Logger LOG = Loggers.of(NeighbourLink.class);
  private static final int LAST_POLLS = 64;

  private final AutoNic nic;
  private final Address near;
  private @Nullable Address peer;
  private @Nullable LinkHandler handler;
  private @Nullable Route route;
  private @Nullable Route reserve;

  /** The route's link, once the core's frames may use it. */
  private @Nullable Link open;

  NeighbourLink(AutoNic nic, Address near) {
    this.nic = nic;
    this.near = near;
  }

  /** The core wants this link, which the peer may have begun already. */
  void connect(Address outgoing, LinkHandler coreHandler) {
    peer = outgoing;
    handler = coreHandler;
    if (route == null) {
      connect(nic.reachesByShm(near));
    }
  }

  private void connect(boolean byShm) {
    Route outgoing = new Route(this, byShm);
    take(
        outgoing.over(
            byShm
                ? nic.shm().connect(near, outgoing)
                : nic.tcp().connect(peerAddress(), outgoing)));
  }

  LinkHandler arriveByShm(Link arrived) {
    if (route != null) {
      route.link().close();
    }
    return take(new Route(this, true).over(arrived));
  }

  LinkHandler arriveByTcp(Link arrived) {
    Route offered = new Route(this, false).over(arrived);
    if (route == null) {
      return take(offered);
    }
    reserve = offered;
    return offered;
  }

  private Route take(Route chosen) {
    chosen.owner = this;
    route = chosen;
    if (!tryToGreet()) {
      nic.greetLater(this);
    }
    return chosen;
  }

  /** Returns false if there is still a greeting to send. */
  boolean tryToGreet() {
    if (route == null) {
      return true;
    }
    boolean greeted = route.tryToGreet(nic.address());
    if (greeted && (route.byShm || route.greeter() != null)) {
      open = route.link();
    }
    return greeted;
  }

  /** The address in a greeting, or null if it is not this link's peer's. */
  @Nullable Address peerNamedIn(MemorySegment text) {
    try {
      Address named = Address.fromBytes(text.toArray(JAVA_BYTE));
      return near.equals(nic.shmAddressOf(named)) ? named : null;
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  /** Joins a route that the peer has greeted on to the core, unless it is in reserve. */
  void onGreeted(Route from) {
    if (from != route || from.greeter() == null) {
      return;
    }
    tryToGreet();
    if (handler == null) {
      peer = from.greeter();
      handler = nic.acceptor().accept(this);
    }
    from.deliverTo(handler);
    if (open != null) {
      handler.onCarrierChosen(open);
    }
  }

  void onDown(Route lost, ErrorCode code, String reason) {
    if (lost == reserve) {
      reserve = null;
    } else if (handler == null || isReady() || !lost.byShm) {
      end(code, reason);
    } else if (reserve == null) {
      LOG.debug("{} tries TCP to {}: {}", nic.address(), peer, reason);
      connect(false);
    } else {
      Route waiting = reserve;
      reserve = null;
      onGreeted(take(waiting));
    }
  }

  boolean isOpen() {
    return open != null;
  }

  /** Ends a link by TCP that its peer has left, after the frames that have arrived. */
  void supersede() {
    for (int i = 0; i < LAST_POLLS && route != null; i++) {
      nic.tcp().poll();
    }
    if (route != null) {
      route.link().close();
      end(ErrorCode.ECONNRESET, "the peer has dropped the link and connected again");
    }
  }

  private void end(ErrorCode code, String reason) {
    Route waiting = reserve;
    route = reserve = null;
    nic.forget(near);
    // The next link must have the reserve before the core hears of this, since it may connect at
    // once.
    if (waiting != null) {
      nic.neighbour(near).take(waiting);
    }
    if (handler != null) {
      handler.onDown(code, reason);
    }
    if (waiting != null) {
      waiting.owner.onGreeted(waiting);
    }
  }

  @Override
  public void close() {
    if (route != null) {
      route.link().close();
      nic.forget(near);
    }
    if (reserve != null) {
      reserve.link().close();
    }
    route = reserve = null;
  }

  @Override
  public Address peerAddress() {
    return requireNonNull(peer);
  }

  @Override
  public String transport() {
    return route != null && route.byShm ? "shm" : "tcp";
  }

  @Override
  public boolean isReady() {
    return open != null || (route != null && route.greeter() != null);
  }

  @Override
  public boolean outlivesSender() {
    return open != null && open.outlivesSender();
  }

  @Override
  public int maxPayloadBytes() {
    return open == null ? MIN_PAYLOAD_BYTES : open.maxPayloadBytes();
  }

  @Override
  public Outcome send(
      long[] header,
      int headerWords,
      MemorySegment payload,
      long offset,
      int bytes,
      boolean urgent) {
    return open == null
        ? Outcome.REFUSED
        : open.send(header, headerWords, payload, offset, bytes, urgent);
  }

  @Override
  public Outcome send(
      long firstWord,
      long secondWord,
      MemorySegment payload,
      long offset,
      int bytes,
      boolean urgent) {
    return open == null
        ? Outcome.REFUSED
        : open.send(firstWord, secondWord, payload, offset, bytes, urgent);
  }

  @Override
  public int speculativeBytes() {
    return open == null ? 0 : open.speculativeBytes();
  }

  @Override
  public @Nullable BulkLane bulkLane() {
    return open == null ? null : open.bulkLane();
  }

  @Override
  public @Nullable ExposedMemory map(long key) {
    return open == null ? null : open.map(key);
  }
}
