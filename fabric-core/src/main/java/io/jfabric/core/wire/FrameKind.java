package io.jfabric.core.wire;

/** The frames, each with the words that follow the first. See {@link Header} for that one. */
public enum FrameKind {
  /** A whole message: tag; then data and the send's id, if the id is needed or the data is long. */
  EAGER(2),
  /**
   * A message that stays with its sender until matched: tag, data, send's id, length, key to pull
   * it by or 0; then its offset, if that is the key of a region which can be mapped, or with {@link
   * Header#EARLY} how many of its bytes follow.
   */
  REQUEST_TO_SEND(6),
  /**
   * A rendezvous request is matched: send's id, stream's id, bytes wanted; then how many of them
   * are held already or taken from the early stream, if any.
   */
  CLEAR_TO_SEND(4),
  /** The next bytes of a stream: stream's id. */
  DATA(2),
  /** A stream ends early, with a status: stream's id. */
  BROKEN(2),
  /**
   * A transmit is over at its target, with a status: its id, a detail. An atomic's old values
   * follow.
   */
  DONE(3),
  /** Takes a rendezvous request back if it is not matched: send's id. */
  RETRACT(2),
  /** The sender has too little eager credit: what its next message costs. */
  CREDIT_REQUEST(2),
  /** More eager credit: how much. */
  CREDIT(2),
  /** Id, key, offset, length, data. The bytes follow here if they fit, else as a stream. */
  WRITE(6),
  /** Id, key, offset, length, stream's id. */
  READ(6),
  /**
   * Id, key, offset, length, data, this frame's position and bytes. Operands follow, then compare
   * values.
   */
  ATOMIC(8),
  /** An offloaded access has happened: key, length, data. */
  NOTICE(4),
  /** A message of the connection manager. Private data follows. */
  CONNECTION(1),
  /** More rendezvous credit: how many. */
  RENDEZVOUS_CREDIT(2),
  /** The first frame of a link whose predecessor may have lost messages. */
  GAP(1),
  /** A rendezvous request that asked to be told has found no receive: send's id. */
  UNEXPECTED(2),
  /**
   * Asks for {@link #DONE} once the messages before one are matched: transmit's id, sequence
   * number.
   */
  MATCH_QUERY(3);

  private final int leastWords;

  FrameKind(int leastWords) {
    this.leastWords = leastWords;
  }

  int leastWords() {
    return leastWords;
  }
}
