package io.jfabric.core.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Connection.RejectReason;
import io.jfabric.Connection.State;
import io.jfabric.ErrorCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ConnectionMachineTest {
  private static final long TIMEOUT_NANOS = 1_000;
  private static final byte[] NONE = {};

  /**
   * State, event, next state, effects. Every pair that is not listed must change and do nothing.
   */
  private static final String TABLE =
      """
      IDLE               connect            REQUEST_SENT       REQUEST
      IDLE               shutdown           CLOSED             closeLink flush
      IDLE               REQUEST            REQUEST_RECEIVED
      IDLE               linkDown           CLOSED             closeLink
      REQUEST_SENT       shutdown           CLOSED             REJECT closeLink flush
      REQUEST_SENT       MORE_TIME          MORE_TIME_RECEIVED
      REQUEST_SENT       REPLY              ESTABLISHED        connected READY_TO_USE
      REQUEST_SENT       REJECT             CLOSED             closeLink ECONNREFUSED
      REQUEST_SENT       timeout            REQUEST_SENT       REQUEST
      REQUEST_SENT       linkDown           CLOSED             closeLink ECONNREFUSED
      MORE_TIME_RECEIVED shutdown           CLOSED             REJECT closeLink flush
      MORE_TIME_RECEIVED REPLY              ESTABLISHED        connected READY_TO_USE
      MORE_TIME_RECEIVED REJECT             CLOSED             closeLink ECONNREFUSED
      MORE_TIME_RECEIVED timeout            CLOSED             REJECT closeLink ETIMEDOUT
      MORE_TIME_RECEIVED linkDown           CLOSED             closeLink ECONNREFUSED
      REQUEST_RECEIVED   accept             REPLY_SENT         REPLY
      REQUEST_RECEIVED   reject             CLOSED             REJECT closeLink
      REQUEST_RECEIVED   shutdown           CLOSED             REJECT closeLink flush
      REQUEST_RECEIVED   REQUEST            REQUEST_RECEIVED   MORE_TIME
      REQUEST_RECEIVED   REJECT             CLOSED             closeLink ECONNREFUSED
      REQUEST_RECEIVED   linkDown           CLOSED             closeLink ECONNRESET
      REPLY_SENT         shutdown           DISCONNECT_SENT    flush DISCONNECT_REQUEST
      REPLY_SENT         REQUEST            REPLY_SENT         REPLY
      REPLY_SENT         READY_TO_USE       ESTABLISHED        connected
      REPLY_SENT         REJECT             CLOSED             closeLink ECONNREFUSED
      REPLY_SENT         DISCONNECT_REQUEST TIME_WAIT          connected peerLeft DISCONNECT_REPLY
      REPLY_SENT         timeout            REPLY_SENT         REPLY
      REPLY_SENT         linkDown           CLOSED             closeLink ECONNRESET
      ESTABLISHED        shutdown           DISCONNECT_SENT    flush DISCONNECT_REQUEST
      ESTABLISHED        REPLY              ESTABLISHED        READY_TO_USE
      ESTABLISHED        REJECT             CLOSED             closeLink peerLeft
      ESTABLISHED        DISCONNECT_REQUEST TIME_WAIT          peerLeft DISCONNECT_REPLY
      ESTABLISHED        linkDown           CLOSED             closeLink peerLeft
      DISCONNECT_SENT    DISCONNECT_REQUEST TIME_WAIT          DISCONNECT_REPLY
      DISCONNECT_SENT    DISCONNECT_REPLY   TIME_WAIT
      DISCONNECT_SENT    timeout            DISCONNECT_SENT    DISCONNECT_REQUEST
      DISCONNECT_SENT    linkDown           CLOSED             closeLink
      TIME_WAIT          DISCONNECT_REQUEST TIME_WAIT          DISCONNECT_REPLY
      TIME_WAIT          timeout            CLOSED             closeLink
      TIME_WAIT          linkDown           CLOSED             closeLink
      """;

  private static final Map<State, String> WAYS_IN =
      Map.of(
          State.IDLE,
          "",
          State.REQUEST_SENT,
          "connect",
          State.MORE_TIME_RECEIVED,
          "connect MORE_TIME",
          State.REQUEST_RECEIVED,
          "REQUEST",
          State.REPLY_SENT,
          "REQUEST accept",
          State.ESTABLISHED,
          "connect REPLY",
          State.DISCONNECT_SENT,
          "connect REPLY shutdown",
          State.TIME_WAIT,
          "connect REPLY DISCONNECT_REQUEST",
          State.CLOSED,
          "shutdown");

  private static final List<String> CALLS = List.of("connect", "accept", "reject");

  /** A machine on a virtual clock. */
  private static final class Side implements ConnectionMachine.Effects {
    final ConnectionMachine machine = new ConnectionMachine(TIMEOUT_NANOS);

    {
      machine.handTo(this);
    }

    final List<String> effects = new ArrayList<>();
    final ArrayDeque<ConnectionMessage> sent = new ArrayDeque<>();
    long nowNanos;
    long deadlineNanos = -1;

    static Side in(State state) {
      Side side = new Side();
      words(WAYS_IN.get(state)).forEach(side::take);
      assertThat(side.machine.state()).isEqualTo(state);
      side.effects.clear();
      return side;
    }

    void take(String event) {
      switch (event) {
        case "connect" -> machine.connect(NONE);
        case "accept" -> machine.accept(NONE);
        case "reject" -> machine.reject(RejectReason.APPLICATION, NONE);
        case "shutdown" -> machine.shutdown();
        case "timeout" -> machine.onTimeout();
        case "linkDown" -> machine.onLinkDown(ErrorCode.ECONNRESET, "gone");
        default ->
            machine.onMessage(ConnectionMessage.valueOf(event), RejectReason.APPLICATION, NONE);
      }
    }

    boolean runNextTimer() {
      if (deadlineNanos < 0) {
        return false;
      }
      nowNanos = deadlineNanos;
      deadlineNanos = -1;
      machine.onTimeout();
      return true;
    }

    @Override
    public void send(ConnectionMessage message, RejectReason reason, byte[] privateData) {
      effects.add(message.name());
      sent.add(message);
    }

    @Override
    public void startTimer(long nanos) {
      deadlineNanos = nowNanos + nanos;
    }

    @Override
    public void stopTimer() {
      deadlineNanos = -1;
    }

    @Override
    public void connected(byte[] privateData) {
      effects.add("connected");
    }

    @Override
    public void failed(ErrorCode code, String reason, byte[] privateData) {
      effects.add(code.name());
    }

    @Override
    public void disconnected(String reason) {
      effects.add(reason == null ? "flush" : "peerLeft");
    }

    @Override
    public void closeLink() {
      effects.add("closeLink");
    }
  }

  private static List<String> words(String text) {
    return Pattern.compile(" +").splitAsStream(text).filter(word -> !word.isEmpty()).toList();
  }

  @ParameterizedTest
  @EnumSource(State.class)
  void everyEventDoesWhatTheTableSays(State state) {
    List<String> events = new ArrayList<>(CALLS);
    events.addAll(List.of("shutdown", "timeout", "linkDown"));
    Stream.of(ConnectionMessage.values()).map(Enum::name).forEach(events::add);
    for (String event : events) {
      Side side = Side.in(state);
      Optional<List<String>> row =
          TABLE
              .lines()
              .map(ConnectionMachineTest::words)
              .filter(cells -> cells.subList(0, 2).equals(List.of(state.name(), event)))
              .findFirst();
      if (row.isEmpty() && CALLS.contains(event)) {
        assertThatThrownBy(() -> side.take(event))
            .isInstanceOf(IllegalStateException.class)
            .hasMessageContaining(state.name());
      } else {
        side.take(event);
      }
      assertThat(side.machine.state().name())
          .as("after %s", event)
          .isEqualTo(row.map(cells -> cells.get(2)).orElse(state.name()));
      assertThat(side.effects)
          .as("on %s", event)
          .isEqualTo(row.map(cells -> cells.subList(3, cells.size())).orElse(List.of()));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "REQUEST_SENT,1000,4,true",
    "REPLY_SENT,1000,4,true",
    "MORE_TIME_RECEIVED,6000,0,true",
    "DISCONNECT_SENT,1200,4,false",
    "TIME_WAIT,200,0,false"
  })
  void silenceEndsEveryWaitingStateOnTime(State state, long endNanos, int retries, boolean fails) {
    Side side = Side.in(state);
    while (side.runNextTimer()) {
      assertThat(side.nowNanos).isLessThanOrEqualTo(endNanos);
    }
    assertThat(side.machine.state()).isEqualTo(State.CLOSED);
    assertThat(side.nowNanos).isEqualTo(endNanos);
    assertThat(side.machine.retries()).isEqualTo(retries);
    assertThat(side.effects.contains("ETIMEDOUT")).isEqualTo(fails);
  }

  @Test
  void lostDoubledAndLateMessagesNeverGiveAnEventTwiceOrLeaveASideWaiting() {
    int connections = 0;
    for (long seed = 0; seed < 2_000; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      List<Side> sides = List.of(new Side(), new Side());
      sides.getFirst().take("connect");
      for (int step = 0; step < 60; step++) {
        int index = random.nextInt(2);
        Side side = sides.get(index);
        ArrayDeque<ConnectionMessage> inbox = sides.get(1 - index).sent;
        int choice = random.nextInt(12);
        if (choice == 0) {
          side.runNextTimer();
        } else if (choice == 1) {
          inbox.poll();
        } else if (choice == 2 && side.machine.state() == State.ESTABLISHED) {
          side.take("shutdown");
        } else if (choice < 6 && side.machine.state() == State.REQUEST_RECEIVED) {
          side.take("accept");
        } else if (!inbox.isEmpty()) {
          side.take((choice == 6 ? inbox.getLast() : inbox.removeFirst()).name());
        }
      }
      for (Side side : sides) {
        for (int timers = 0; side.runNextTimer(); timers++) {
          assertThat(timers).isLessThan(10);
        }
        assertThat(side.machine.state())
            .as("seed %d", seed)
            .isIn(State.IDLE, State.REQUEST_RECEIVED, State.ESTABLISHED, State.CLOSED);
        assertThat(
                side.effects.stream()
                    .filter(effect -> effect.equals("connected") || effect.startsWith("E")))
            .hasSizeLessThan(2);
        assertThat(side.effects.stream().filter(Set.of("flush", "peerLeft")::contains))
            .hasSizeLessThan(2);
        connections += Collections.frequency(side.effects, "connected");
      }
    }
    assertThat(connections).isGreaterThan(2_000);
  }
}
