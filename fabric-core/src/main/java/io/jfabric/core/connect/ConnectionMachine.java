package io.jfabric.core.connect;

import io.jfabric.Connection.RejectReason;
import io.jfabric.Connection.State;
import io.jfabric.ErrorCode;
import io.jfabric.Setting;
import io.jfabric.internal.Quantities;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One side of one connection, modelled on InfiniBand's connection manager. A message that repeats
 * one already handled gets the same answer again; one that does not fit the state is stale, and
 * ignored. Not thread-safe.
 */
public final class ConnectionMachine {
  /** A message that wants an answer is sent this often, evenly spread over the time-out. */
  static final int ATTEMPTS = 5;

  /** How many time-outs a listener gains by asking for more time. */
  static final int MORE_TIME_FACTOR = 6;

  private static final byte[] NO_DATA = {};

  private final long timeoutNanos;

  @SuppressWarnings("NullAway.Init") // Its owner calls handTo() before anything else.
  private Effects effects;

  private State state = State.IDLE;
  private byte[] privateData = NO_DATA;
  private int attemptsLeft;
  private int retries;
  private @Nullable RejectReason rejectReason;

  /** What the machine does to the world. */
  public interface Effects {
    /** Sends a message. The reason counts only for {@link ConnectionMessage#REJECT}. */
    void send(ConnectionMessage message, RejectReason reason, byte[] privateData);

    /** Has {@link #onTimeout} called after this long, in place of any earlier timer. */
    void startTimer(long nanos);

    void stopTimer();

    void connected(byte[] privateData);

    /** The connection never came about. */
    void failed(ErrorCode code, String reason, byte[] privateData);

    /** The connection is over; the reason is null if this side ended it. */
    void disconnected(@Nullable String reason);

    /** The link is no longer needed. */
    void closeLink();
  }

  public ConnectionMachine(long timeoutNanos) {
    this.timeoutNanos = timeoutNanos;
  }

  /** Gives the connection to an owner: its endpoint, or first the listener that got its request. */
  public void handTo(Effects effects) {
    this.effects = effects;
  }

  public State state() {
    return state;
  }

  public int retries() {
    return retries;
  }

  public Optional<RejectReason> rejectReason() {
    return Optional.ofNullable(rejectReason);
  }

  /** Throws unless a call that needs this state may be made. */
  public void require(State needed, String call) {
    if (state != needed) {
      throw new IllegalStateException(
          "cannot "
              + call
              + " in state "
              + state
              + ", only in "
              + needed
              + "; each connection takes an endpoint of its own");
    }
  }

  public void connect(byte[] data) {
    require(State.IDLE, "connect");
    ask(State.REQUEST_SENT, data);
  }

  public void accept(byte[] data) {
    require(State.REQUEST_RECEIVED, "accept");
    ask(State.REPLY_SENT, data);
  }

  public void reject(RejectReason reason, byte[] data) {
    require(State.REQUEST_RECEIVED, "reject");
    refuse(reason, data);
  }

  /** Ends the connection, or the attempt at one, in whatever state it is. */
  public void shutdown() {
    switch (state) {
      case IDLE -> {
        close();
        effects.disconnected(null);
      }
      case REQUEST_SENT, MORE_TIME_RECEIVED, REQUEST_RECEIVED -> {
        refuse(RejectReason.APPLICATION, NO_DATA);
        effects.disconnected(null);
      }
      case REPLY_SENT, ESTABLISHED -> {
        effects.disconnected(null);
        ask(State.DISCONNECT_SENT, NO_DATA);
      }
      case DISCONNECT_SENT, TIME_WAIT, CLOSED -> {}
    }
  }

  /** Handles a message. The reason counts only for {@link ConnectionMessage#REJECT}. */
  public void onMessage(ConnectionMessage message, RejectReason reason, byte[] data) {
    switch (message) {
      case REQUEST -> onRequest();
      case MORE_TIME -> onMoreTime();
      case REPLY -> onReply(data);
      case READY_TO_USE -> onReadyToUse();
      case REJECT -> onReject(reason, data);
      case DISCONNECT_REQUEST -> onDisconnectRequest();
      case DISCONNECT_REPLY -> onDisconnectReply();
    }
  }

  public void onTimeout() {
    switch (state) {
      case REQUEST_SENT, REPLY_SENT, DISCONNECT_SENT -> {
        if (attemptsLeft > 0) {
          retries++;
          attempt();
        } else if (state == State.DISCONNECT_SENT) {
          enterTimeWait();
        } else {
          giveUp("the peer did not answer within " + Quantities.formatNanos(timeoutNanos));
        }
      }
      case MORE_TIME_RECEIVED ->
          giveUp(
              "the peer's application neither accepted nor rejected within "
                  + Quantities.formatNanos(moreTimeNanos()));
      case TIME_WAIT -> close();
      case IDLE, REQUEST_RECEIVED, ESTABLISHED, CLOSED -> {}
    }
  }

  public void onLinkDown(ErrorCode code, String reason) {
    State was = state;
    if (was != State.CLOSED) {
      close();
    }
    switch (was) {
      case REQUEST_SENT, MORE_TIME_RECEIVED -> {
        // A listener that goes away before it answers has refused, as far as the caller can tell.
        boolean refused = code == ErrorCode.ECONNREFUSED || code == ErrorCode.ECONNRESET;
        rejectReason = refused ? RejectReason.NO_LISTENER : null;
        effects.failed(refused ? ErrorCode.ECONNREFUSED : code, reason, NO_DATA);
      }
      case REQUEST_RECEIVED, REPLY_SENT -> effects.failed(code, reason, NO_DATA);
      case ESTABLISHED -> effects.disconnected(reason);
      case IDLE, DISCONNECT_SENT, TIME_WAIT, CLOSED -> {}
    }
  }

  private void onRequest() {
    switch (state) {
      case IDLE -> state = State.REQUEST_RECEIVED;
      case REQUEST_RECEIVED -> tell(ConnectionMessage.MORE_TIME, NO_DATA);
      case REPLY_SENT -> tell(ConnectionMessage.REPLY, privateData);
      default -> {}
    }
  }

  private void onMoreTime() {
    if (state == State.REQUEST_SENT) {
      state = State.MORE_TIME_RECEIVED;
      effects.startTimer(moreTimeNanos());
    }
  }

  private void onReply(byte[] data) {
    if (state == State.REQUEST_SENT || state == State.MORE_TIME_RECEIVED) {
      establish(data);
    }
    if (state == State.ESTABLISHED) {
      tell(ConnectionMessage.READY_TO_USE, NO_DATA);
    }
  }

  private void onReadyToUse() {
    if (state == State.REPLY_SENT) {
      establish(NO_DATA);
    }
  }

  private void onReject(RejectReason reason, byte[] data) {
    switch (state) {
      case REQUEST_SENT, MORE_TIME_RECEIVED, REQUEST_RECEIVED, REPLY_SENT -> {
        rejectReason = reason;
        close();
        effects.failed(
            reason == RejectReason.TIMED_OUT ? ErrorCode.ETIMEDOUT : ErrorCode.ECONNREFUSED,
            explain(reason),
            data);
      }
      // The acceptor gave up before our ready-to-use reached it.
      case ESTABLISHED -> {
        close();
        effects.disconnected(explain(reason));
      }
      default -> {}
    }
  }

  private void onDisconnectRequest() {
    // Only an established peer disconnects, so this stands for its ready-to-use as well.
    onReadyToUse();
    if (state == State.ESTABLISHED) {
      effects.disconnected("the peer shut the connection down");
    }
    if (state == State.ESTABLISHED || state == State.DISCONNECT_SENT) {
      enterTimeWait();
    }
    if (state == State.TIME_WAIT) {
      tell(ConnectionMessage.DISCONNECT_REPLY, NO_DATA);
    }
  }

  private void onDisconnectReply() {
    if (state == State.DISCONNECT_SENT) {
      enterTimeWait();
    }
  }

  private void ask(State waiting, byte[] data) {
    state = waiting;
    privateData = data.clone();
    attemptsLeft = ATTEMPTS;
    attempt();
  }

  private void attempt() {
    attemptsLeft--;
    ConnectionMessage question =
        switch (state) {
          case REQUEST_SENT -> ConnectionMessage.REQUEST;
          case REPLY_SENT -> ConnectionMessage.REPLY;
          default -> ConnectionMessage.DISCONNECT_REQUEST;
        };
    tell(question, privateData);
    effects.startTimer(timeoutNanos / ATTEMPTS);
  }

  private void establish(byte[] data) {
    state = State.ESTABLISHED;
    effects.stopTimer();
    effects.connected(data);
  }

  private void giveUp(String reason) {
    refuse(RejectReason.TIMED_OUT, NO_DATA);
    effects.failed(
        ErrorCode.ETIMEDOUT, reason + "; " + Setting.CONNECT_TIMEOUT + " sets the time", NO_DATA);
  }

  private void refuse(RejectReason reason, byte[] data) {
    rejectReason = reason;
    effects.send(ConnectionMessage.REJECT, reason, data);
    close();
  }

  private void enterTimeWait() {
    state = State.TIME_WAIT;
    effects.startTimer(timeoutNanos / ATTEMPTS);
  }

  private void close() {
    state = State.CLOSED;
    effects.stopTimer();
    effects.closeLink();
  }

  private void tell(ConnectionMessage message, byte[] data) {
    effects.send(message, RejectReason.APPLICATION, data);
  }

  private long moreTimeNanos() {
    return Math.min(timeoutNanos, Long.MAX_VALUE / MORE_TIME_FACTOR) * MORE_TIME_FACTOR;
  }

  private static String explain(RejectReason reason) {
    return switch (reason) {
      case APPLICATION -> "the peer's application refused the connection";
      case BACKLOG_FULL ->
          "the listener's backlog of unanswered requests is full; try again, or raise that backlog";
      case NO_LISTENER -> "no passive endpoint listens there";
      case TIMED_OUT -> "the peer gave up waiting for this side";
    };
  }
}
