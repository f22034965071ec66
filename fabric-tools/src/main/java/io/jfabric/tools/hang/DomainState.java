package io.jfabric.tools.hang;

import io.jfabric.Address;
import io.jfabric.Layer;
import io.jfabric.core.observe.Inspector;
import io.jfabric.core.observe.MessageView;
import io.jfabric.core.observe.OperationView;
import io.jfabric.internal.Verb;
import io.jfabric.tools.hang.RankState.Item;
import io.jfabric.tools.hang.RankState.Link;
import io.jfabric.tools.watch.Envelope;
import io.jfabric.tools.watch.Post;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Copies what one inspection of a domain shows. */
final class DomainState implements Inspector {
  private static final int MAX_ITEMS = 64;

  /** The list holds the operations that have the wait's label. */
  record Wait(
      Thread thread,
      @Nullable Object label,
      @Nullable String name,
      long sinceNanos,
      boolean timed,
      List<Item> own) {}

  final List<Wait> waits = new ArrayList<>();
  final List<String> endpoints = new ArrayList<>();
  final Map<List<String>, Link> links = new LinkedHashMap<>();

  /** The first few, without the library's own unless it is in a collective. */
  final List<Item> pending = new ArrayList<>();

  final List<Item> unexpected = new ArrayList<>();
  final List<String> limits = new ArrayList<>();
  boolean asleep = true;
  long fingerprint;
  @Nullable String doubt;

  private final @Nullable Layer layer;
  private final boolean confined;
  private final Function<OperationView, @Nullable String> sites;

  DomainState(@Nullable Layer layer, Function<OperationView, @Nullable String> sites) {
    this.layer = layer;
    this.sites = sites;
    confined = layer != null && layer.isConfinedToJob();
  }

  @Override
  public void waiting(
      Thread thread, @Nullable Object label, long sinceNanos, boolean timed, boolean isAsleep) {
    // A label may stand for an operation only while that is pending, so it is read under the lock.
    String name = label == null || waits.size() >= MAX_ITEMS ? null : label.toString();
    waits.add(new Wait(thread, label, name, sinceNanos, timed, new ArrayList<>()));
    asleep &= isAsleep;
    fingerprint += sinceNanos;
  }

  @Override
  public void endpoint(Address address) {
    endpoints.add(address.toString());
  }

  @Override
  public void link(
      Address peer, long messagesSent, long messagesArrived, long traffic, boolean idle) {
    Link link = linkTo(peer);
    link.sent = messagesSent;
    link.arrived = messagesArrived;
    fingerprint += traffic + messagesSent;
    if (!idle) {
      doubt = "has something on its way";
    }
  }

  @Override
  public void pending(OperationView operation, boolean unmatched) {
    fingerprint++;
    Address peer = operation.peerAddress();
    if (!unmatched) {
      doubt = "has something on its way";
    } else if (peer == null && !confined) {
      doubt = "has a receive that a process outside the job could satisfy";
    }
    if (peer != null) {
      linkTo(peer).pendingRendezvous += unmatched && operation.verb() == Verb.SEND ? 1 : 0;
    }
    Object label = operation.label();
    for (Wait wait : waits.subList(0, Math.min(waits.size(), MAX_ITEMS))) {
      if (label != null && label.equals(wait.label) && wait.own.size() < MAX_ITEMS) {
        wait.own.add(itemOf(operation));
      }
    }
    if (pending.size() < MAX_ITEMS && !Envelope.of(operation, layer).control()) {
      pending.add(itemOf(operation));
    }
  }

  @Override
  public void unexpected(MessageView message, boolean rendezvous) {
    linkTo(message.sender()).heldRendezvous += rendezvous ? 1 : 0;
    Envelope envelope = Envelope.of(message, layer);
    if (unexpected.size() < MAX_ITEMS && !envelope.internal()) {
      String tag =
          !message.isTagged()
              ? "no tag"
              : layer == null
                  ? "tag " + Post.number(message.tag())
                  : layer.describeTag(message.tag());
      String name = "a message of " + message.lengthBytes() + " bytes (" + tag + ")";
      unexpected.add(new Item(false, message.sender().toString(), envelope, name, null));
    }
  }

  @Override
  public void limitReached(String sentence) {
    limits.add(sentence);
  }

  @Override
  public void hasOwnWork() {
    doubt = "has a timer, a progress source or a handler that may yet act";
  }

  @Override
  public void isOpenToOthers() {
    if (!confined) {
      doubt = "has a region or an event queue that a process outside the job could reach";
    }
  }

  private Link linkTo(Address peer) {
    String own = endpoints.getLast();
    String other = peer.toString();
    return links.computeIfAbsent(List.of(own, other), _ -> new Link(own, other));
  }

  private Item itemOf(OperationView operation) {
    Address peer = operation.peerAddress();
    return new Item(
        operation.verb() == Verb.RECEIVE,
        peer == null ? null : peer.toString(),
        Envelope.of(operation, layer),
        Post.nameOf(operation),
        sites.apply(operation));
  }
}
