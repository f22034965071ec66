package io.jfabric.core.match;

import static java.util.Objects.requireNonNull;

import io.jfabric.core.observe.MessageView;
import io.jfabric.core.observe.ReceiveView;
import io.jfabric.core.observe.Steering;
import io.jfabric.core.wire.Failure;
import io.jfabric.internal.OperationDescriptor;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiPredicate;

/** A receive queue's side of {@link Steering}: receives and messages both wait for the tool. */
final class SteeredQueue implements Steering.Queue {
  private final Steering steering;
  private final PostedReceives receives;
  private final Peeks peeks;
  private final BiPredicate<Receive, UnexpectedMessage> delivery;

  /** By id, the receives whose source is gone, and which fail once no message is left for them. */
  private final Map<Long, Failure> doomed = new LinkedHashMap<>();

  SteeredQueue(
      Steering steering,
      PostedReceives receives,
      Peeks peeks,
      BiPredicate<Receive, UnexpectedMessage> delivery) {
    this.steering = steering;
    this.receives = receives;
    this.peeks = peeks;
    this.delivery = delivery;
  }

  /** Returns false for the receive of a claimed message, which leaves nothing to choose. */
  boolean post(Matcher matcher, Receive receive) {
    if (receive.isPoll()) {
      matcher.postPeek(receive);
    } else if (receive.isPeek()) {
      peeks.start(matcher, receive, null);
    } else if (receive.has(OperationDescriptor.CLAIM)) {
      return false;
    } else {
      matcher.post(receive);
    }
    steering.posted(this, receive);
    return true;
  }

  void arrived(UnexpectedMessage message) {
    steering.arrived(this, requireNonNull(message.source.owner().endpoint()), message);
  }

  void dropped(UnexpectedMessage message) {
    steering.dropped(this, message);
    failStarved();
  }

  /** Puts off the failure of a receive that a waiting message may yet satisfy. */
  boolean spares(Receive receive, Failure cause) {
    boolean spared = hasMessage(receive);
    if (spared) {
      doomed.put(receive.id(), cause);
    }
    return spared;
  }

  @Override
  public boolean match(ReceiveView view, MessageView waiting) {
    Receive receive = (Receive) view;
    UnexpectedMessage message = (UnexpectedMessage) waiting;
    assert receive.posted && receive.takes(message.tag, message.remote());
    boolean delivered = true;
    if (receive.isPeek()) {
      peeks.start(receives.matcher(receive.isTagged()), receive, message);
    } else {
      if (!receive.isMulti()) {
        receives.unpost(receive);
      }
      delivered = delivery.test(receive, message);
    }
    failStarved();
    return delivered;
  }

  @Override
  public void refuse(ReceiveView view) {
    Receive peek = (Receive) view;
    receives.unpost(peek);
    peeks.start(receives.matcher(peek.isTagged()), peek, null);
  }

  private boolean hasMessage(Receive receive) {
    return receives.matcher(receive.isTagged()).messageFor(receive) != null;
  }

  private void failStarved() {
    if (doomed.isEmpty()) {
      return;
    }
    Map<Long, Failure> before = new LinkedHashMap<>(doomed);
    doomed.clear();
    before.forEach(
        (id, cause) -> {
          Receive receive = receives.find(id);
          if (receive != null && receive.posted && !spares(receive, cause)) {
            receives.fail(receive, cause);
          }
        });
  }
}
