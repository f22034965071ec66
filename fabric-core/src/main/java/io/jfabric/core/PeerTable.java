package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.Peer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** One endpoint's state for each peer, made on first contact and freed when the peer has left. */
final class PeerTable {
  private final CoreEndpoint endpoint;
  private final @Nullable CoreAddressVector vector;

  // Linked, so that closing walks the peers in an order that a simulation can replay.
  private final Map<Address, Remote> byAddress = new LinkedHashMap<>(2);
  private @Nullable Remote[] byIndex = {};
  final boolean reconnects;

  /** The peers whose last link may have lost messages. Removing a peer forgets that. */
  private final Set<CorePeer> interrupted = Collections.newSetFromMap(new WeakHashMap<>(0));

  PeerTable(CoreEndpoint endpoint, @Nullable CoreAddressVector vector, boolean reconnects) {
    this.reconnects = reconnects;
    this.endpoint = endpoint;
    this.vector = vector;
  }

  /** Takes an argument that must be a peer in the endpoint's address vector. */
  CorePeer own(Peer peer) {
    if (vector == null) {
      throw notConnectionless(peer);
    }
    return vector.own(peer);
  }

  static IllegalArgumentException notConnectionless(Peer peer) {
    return new IllegalArgumentException(
        "a connected endpoint has no address vector that "
            + requireNonNull(peer, "peer")
            + " could be in; pass Peer.ANY");
  }

  Remote remote(CorePeer peer) {
    Remote remote = peer.index < byIndex.length ? byIndex[peer.index] : null;
    return remote != null && remote.peer == peer ? remote : index(peer);
  }

  private Remote index(CorePeer peer) {
    Remote remote = remote(peer.address);
    // A deferred operation may name a peer whose index has a new owner by the time it starts.
    if (!peer.removed) {
      if (peer.index >= byIndex.length) {
        byIndex = Arrays.copyOf(byIndex, Math.max(peer.index + 1, 2 * byIndex.length));
      }
      byIndex[peer.index] = remote;
      remote.peer = peer;
    }
    return remote;
  }

  Remote remote(Address address) {
    return byAddress.computeIfAbsent(
        address, known -> new Remote(known, endpoint.domain.nextRemoteNumber(), vector));
  }

  /** The channel to a peer, which is dialled if there is none. */
  Channel channel(Remote remote) {
    return remote.channel != null ? remote.channel : Channel.dial(endpoint, remote);
  }

  @Nullable Channel existingChannel(Address address) {
    Remote remote = byAddress.get(address);
    return remote == null ? null : remote.channel;
  }

  /**
   * Records a new channel. Its remote may just have been forgotten, with the last of its messages.
   */
  void attach(Channel channel) {
    channel.remote.channel = channel;
    byAddress.put(channel.remote.address, channel.remote);
  }

  /** Notes that a channel is ending, before its operations fail. */
  void ending(Channel channel, Failure cause) {
    if (!reconnects) {
      channel.remote.lost = cause;
    } else if (channel.carriedMessages() && channel.remote.resolve() != null) {
      interrupted.add(channel.remote.peer);
    }
  }

  /**
   * Whether a new channel to the peer follows one that may have lost messages. Asking forgets it.
   */
  boolean takeInterruption(Remote remote) {
    return !interrupted.isEmpty() && interrupted.remove(remote.resolve());
  }

  boolean isLost(Address address) {
    Remote remote = byAddress.get(address);
    return remote != null && remote.lost != null;
  }

  void forgetIfIdle(Remote remote) {
    if (remote.channel == null && remote.messages.isEmpty() && remote.lost == null) {
      byAddress.remove(remote.address, remote);
      if (remote.peer != null
          && remote.peer.index < byIndex.length
          && byIndex[remote.peer.index] == remote) {
        byIndex[remote.peer.index] = null;
      }
      remote.peer = null;
    }
  }

  int size() {
    return byAddress.size();
  }

  List<Remote> remotes() {
    return List.copyOf(byAddress.values());
  }

  List<Channel> channels() {
    List<Channel> channels = new ArrayList<>();
    for (Remote remote : byAddress.values()) {
      if (remote.channel != null) {
        channels.add(remote.channel);
      }
    }
    return channels;
  }
}
