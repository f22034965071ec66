package io.jfabric.core.peer;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.Peer;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.wire.Failure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** One endpoint's state for each peer, made on first contact and freed when the peer has left. */
public final class PeerTable {
  private final @Nullable CoreAddressVector vector;
  private final boolean reconnects;

  // Linked, so that closing walks the peers in an order that a simulation can replay.
  private final Map<Address, Remote> byAddress = new LinkedHashMap<>(2);

  /** The peers whose last link may have lost messages. Removing a peer forgets that. */
  private final Set<CorePeer> interrupted = Collections.newSetFromMap(new WeakHashMap<>(0));

  private @Nullable Connector connector;
  private @Nullable SolePeer solePeer;
  private long remotesMet;

  /** Makes an endpoint's channels, and {@link #attach attaches} each. */
  public interface Connector {
    VirtualChannel connect(Remote remote);

    LinkHandler accept(Remote remote, Link link);
  }

  /** The one peer of a connected endpoint. */
  public interface SolePeer {
    /** Throws unless the endpoint has ever been connected. */
    void checkConnected();

    @Nullable VirtualChannel channel();
  }

  /** A connected endpoint has no address vector. */
  public PeerTable(@Nullable CoreAddressVector vector, boolean reconnects) {
    this.vector = vector;
    this.reconnects = reconnects;
  }

  /** Completes the table, before its endpoint is used or its port polled. */
  public void start(Connector connector, @Nullable SolePeer solePeer) {
    this.connector = connector;
    this.solePeer = solePeer;
  }

  public boolean reconnects() {
    return reconnects;
  }

  /** Takes an argument that must be a peer in the endpoint's address vector. */
  public CorePeer own(Peer peer) {
    if (vector == null) {
      throw notConnectionless(peer);
    }
    return vector.own(peer);
  }

  /** Takes the destination of a transmit. Returns null on a connected endpoint. */
  public @Nullable CorePeer destination(Peer peer) {
    if (vector != null) {
      return vector.own(peer);
    }
    soleOnly(peer).checkConnected();
    return null;
  }

  /** The channel to a {@link #destination}, which is connected if there is none. */
  public VirtualChannel channelTo(@Nullable CorePeer peer) {
    return peer != null
        ? remote(peer).connect()
        : requireNonNull(requireNonNull(solePeer).channel());
  }

  /** The channel to a peer that the application names, if there is one. */
  public @Nullable VirtualChannel existingChannel(Peer peer) {
    if (vector == null) {
      return soleOnly(peer).channel();
    }
    Remote remote = byAddress.get(vector.own(peer).address());
    return remote == null ? null : remote.channel;
  }

  /** Whether a transmit to a {@link #destination} would go by this channel. */
  public boolean leadsTo(@Nullable CorePeer peer, VirtualChannel channel) {
    return peer == null
        ? solePeer != null && solePeer.channel() == channel
        : peer.address().equals(channel.remote().address());
  }

  private SolePeer soleOnly(Peer peer) {
    if (peer != Peer.ANY) {
      throw notConnectionless(peer);
    }
    return requireNonNull(solePeer);
  }

  private static IllegalArgumentException notConnectionless(Peer peer) {
    return new IllegalArgumentException(
        "a connected endpoint has no address vector that "
            + requireNonNull(peer, "peer")
            + " could be in; pass Peer.ANY");
  }

  public Remote remote(CorePeer peer) {
    Remote cached = peer.remote;
    return cached != null && cached.table == this ? cached : lookUp(peer);
  }

  private Remote lookUp(CorePeer peer) {
    Remote remote = remote(peer.address());
    // A deferred operation may name a peer that has been removed by the time it starts.
    if (!peer.removed) {
      remote.peer = peer;
      peer.remote = remote;
    }
    return remote;
  }

  public Remote remote(Address address) {
    Remote remote = byAddress.get(address);
    if (remote == null) {
      remote = new Remote(this, address, ++remotesMet);
      byAddress.put(address, remote);
    }
    return remote;
  }

  /** Takes a link that a peer has started, unless that peer is lost for good. */
  public LinkHandler accept(Link link) {
    Remote remote = remote(link.peerAddress());
    return remote.lost() != null
        ? Port.refuse(link)
        : requireNonNull(connector).accept(remote, link);
  }

  VirtualChannel connect(Remote remote) {
    return requireNonNull(connector).connect(remote);
  }

  /**
   * Records a new channel. Its remote may just have been forgotten, with the last of its messages.
   *
   * @return whether the channel follows one that may have lost messages
   */
  public boolean attach(VirtualChannel channel) {
    Remote remote = channel.remote();
    remote.channel = channel;
    byAddress.put(remote.address(), remote);
    return !interrupted.isEmpty() && interrupted.remove(remote.resolve());
  }

  /** Notes that a link which has carried messages is ending. */
  public void noteInterruption(Remote remote) {
    if (reconnects && remote.resolve() != null) {
      interrupted.add(remote.peer);
    }
  }

  @Nullable CorePeer findPeer(Address address) {
    return vector == null ? null : vector.find(address);
  }

  void forget(Remote remote) {
    byAddress.remove(remote.address(), remote);
    uncache(remote);
  }

  private static void uncache(Remote remote) {
    if (remote.peer != null && remote.peer.remote == remote) {
      remote.peer.remote = null;
    }
  }

  public int size() {
    return byAddress.size();
  }

  public List<VirtualChannel> channels() {
    List<VirtualChannel> channels = new ArrayList<>();
    for (Remote remote : byAddress.values()) {
      if (remote.channel != null) {
        channels.add(remote.channel);
      }
    }
    return channels;
  }

  /** Closes every channel, and leaves nothing of the endpoint in its address vector. */
  public void close(Failure cause) {
    for (VirtualChannel channel : channels()) {
      channel.close(cause);
      uncache(channel.remote());
    }
  }
}
