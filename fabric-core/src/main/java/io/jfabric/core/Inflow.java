package io.jfabric.core;

import org.jspecify.annotations.Nullable;

/** Bytes on their way in: a matched message, a peer's emulated write, or the answer to a read. */
final class Inflow extends Flow {
  /** The receive of a message, where in it the message starts, and what was announced. */
  @Nullable Receive receive;

  long start;
  @Nullable Envelope message;

  /** The pull, if the provider moves the message. */
  @Nullable OffloadedAccess access;

  /** For a write: the initiator's id for it, the flags of its notice, and its data. */
  long writeId;

  int writeFlags;
  long writeData;

  @Override
  void clear() {
    super.clear();
    receive = null;
  }
}
