package io.jfabric.cli.soak;

import static io.jfabric.cli.soak.Violation.check;
import static io.jfabric.cli.soak.Violation.expect;

import io.jfabric.CompletionLevel;
import io.jfabric.ErrorCode;
import io.jfabric.cli.soak.Receive.Arrival;
import io.jfabric.cli.soak.Receive.Form;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Judges one station's receives after a round. Which sender reaches a wildcard first is a race, but
 * nothing else is: taken in the order of posting, each receive must hold the oldest message of that
 * sender which it matches and no earlier receive holds.
 */
final class MatchModel {
  /** A multi-receive buffer's slices in the order of their matches. */
  private static final Comparator<Arrival> BY_PLACE =
      Comparator.comparingLong(Arrival::offset)
          .thenComparing(arrival -> arrival.broken() || arrival.messageBytes() > 0);

  private final Station station;
  private final Round round;
  private final List<Receive> receives;

  /** By sender, the messages that are yet to be matched, oldest first. */
  private final List<ArrayDeque<Transmit>> unmatched = new ArrayList<>();

  private MatchModel(Station station, Round round) {
    this.station = station;
    this.round = round;
    receives = station.receiver.posted;
  }

  /**
   * @param completedSendsArrive false if the round's fault may drop what is on its way
   */
  static void judge(
      Station station, List<Station> stations, Round round, boolean completedSendsArrive) {
    MatchModel model = new MatchModel(station, round);
    if (round.victim >= 0) {
      model.noteSurvivors();
    }
    stations.forEach(sender -> model.listMessagesOf(sender, completedSendsArrive));
    model.receives.forEach(model::judge);
    for (ArrayDeque<Transmit> messages : model.unmatched) {
      if (!messages.isEmpty()) {
        throw new Violation(messages.element() + ": it was never received");
      }
    }
  }

  private void noteSurvivors() {
    for (Receive receive : receives) {
      for (Arrival arrival : receive.arrivals) {
        if (receive.form != Form.PEEK && round.dooms(arrival.sender().index, station.index)) {
          arrival.sender().transmitNamedBy(arrival.data(), station).noticed = true;
        }
      }
    }
  }

  private void listMessagesOf(Station sender, boolean completedSendsArrive) {
    boolean doomed = round.dooms(sender.index, station.index);
    ArrayDeque<Transmit> messages = new ArrayDeque<>();
    for (Transmit send : sender.planner.plannedFor(station)) {
      boolean promised =
          send.ended
              && send.error == null
              && completedSendsArrive
              && send.effectiveLevel() != CompletionLevel.INJECT;
      if (send.verb == Transmit.Verb.SEND
          && (doomed ? (send.noticed || promised) : send.error == null)) {
        messages.add(send);
      }
    }
    unmatched.add(messages);
  }

  private void judge(Receive receive) {
    if (receive.form == Form.MULTI) {
      receive.arrivals.sort(BY_PLACE);
      checkPacking(receive);
    }
    for (Arrival arrival : receive.arrivals) {
      Transmit message = oldestFor(receive, arrival.sender());
      if (receive.form == Form.PEEK && sawAMessageThatWasLaterLost(receive, arrival)) {
        continue;
      }
      if (message == null) {
        throw new Violation(receive + ": " + arrival.sender() + " sent no message that is its due");
      }
      try {
        compare(receive, arrival, message);
        checkNoHoleBefore(message, receive);
      } catch (Violation e) {
        throw new Violation(e.getMessage() + "; its due is " + message);
      }
    }
    if (receive.error == ErrorCode.ECANCELED && receive.cancelledAt != 0) {
      checkNotPassedOver(receive);
    }
  }

  private @Nullable Transmit oldestFor(Receive receive, Station sender) {
    for (Iterator<Transmit> messages = unmatched.get(sender.index).iterator();
        messages.hasNext(); ) {
      Transmit message = messages.next();
      if (receive.takes(message.tagged, message.tag, sender)) {
        if (receive.form != Form.PEEK) {
          messages.remove();
        }
        return message;
      }
    }
    return null;
  }

  /**
   * A link may lose the end of what was sent on it, but no receive may pass over a lost message.
   */
  private void checkNoHoleBefore(Transmit message, Receive receive) {
    if (!round.dooms(message.from.index, station.index) || receive.form == Form.PEEK) {
      return;
    }
    for (Transmit earlier : message.from.planner.plannedFor(station)) {
      if (earlier == message) {
        return;
      }
      if (earlier.verb == Transmit.Verb.SEND
          && !earlier.noticed
          && !earlier.cancelAccepted
          && receive.takes(earlier.tagged, earlier.tag, earlier.from)
          && sharedALink(earlier, message)) {
        throw new Violation(receive + ": nothing told it of the lost " + earlier);
      }
    }
  }

  /** True if the sender never dialled again, or posted the later before the earlier failed. */
  private static boolean sharedALink(Transmit earlier, Transmit later) {
    return later.from.dead
        || (earlier.error != null
            && !earlier.isTriggered()
            && !later.isTriggered()
            && earlier.errorsAtPost == later.errorsAtPost);
  }

  private boolean sawAMessageThatWasLaterLost(Receive peek, Arrival arrival) {
    boolean doomed = round.dooms(arrival.sender().index, station.index);
    for (Transmit send : arrival.sender().planner.plannedFor(station)) {
      if ((doomed ? !send.noticed : send.error != null)
          && send.verb == Transmit.Verb.SEND
          && send.tag == arrival.tag()
          && send.bytes == arrival.messageBytes()
          && peek.takes(send.tagged, send.tag, send.from)) {
        return true;
      }
    }
    return false;
  }

  private static void compare(Receive receive, Arrival arrival, Transmit message) {
    expect(receive, "the tag", arrival.tag(), message.tag);
    check(arrival.hasData() == message.hasData, receive, "its flag for remote data is wrong");
    if (message.hasData) {
      expect(receive, "the remote data", arrival.data(), message.data);
    }
    if (arrival.broken()) {
      return;
    }
    expect(receive, "the message's length", arrival.messageBytes(), message.bytes);
    byte[] bytes = arrival.bytes();
    if (bytes != null) {
      long roomBytes = receive.buffer.bytes - arrival.offset();
      expect(receive, "the length kept", bytes.length, Math.min(roomBytes, message.bytes));
      Noise.expect(receive, bytes, message.noiseStart);
    }
    check(
        receive.form == Form.PEEK || receive.index < message.receivesPostedAtEnd,
        receive,
        "it was posted after its send had completed as matched");
  }

  private void checkPacking(Receive buffer) {
    int minBytes = station.setup.minMultiReceiveBytes;
    long usedBytes = 0;
    for (Arrival slice : buffer.arrivals) {
      byte[] bytes = slice.bytes();
      if (bytes == null) {
        return;
      }
      expect(buffer, "the offset of a message", slice.offset(), usedBytes);
      check(buffer.buffer.bytes - usedBytes >= minBytes, buffer, "it took a message when full");
      usedBytes += bytes.length;
    }
    check(
        buffer.error != null || buffer.buffer.bytes - usedBytes < minBytes,
        buffer,
        "it was released with room left");
  }

  /** While a receive waited, no later one may have got a message that it matches. */
  private void checkNotPassedOver(Receive cancelled) {
    for (Receive later : receives.subList(cancelled.index + 1, receives.size())) {
      if (later.postedAt >= cancelled.cancelledAt) {
        return;
      }
      for (Arrival arrival : later.arrivals) {
        if (arrival.seenAt() < cancelled.cancelledAt
            && cancelled.takes(later.tagged, arrival.tag(), arrival.sender())) {
          throw new Violation(cancelled + ": it was passed over for the younger " + later);
        }
      }
    }
  }
}
