package io.jfabric.core.match;

import io.jfabric.Address;
import io.jfabric.core.observe.MessageView;
import io.jfabric.core.peer.Remote;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.CompletionEntry;

/** What is known of an arriving message, apart from its bytes. */
class Envelope implements MessageView {
  /** Beside the flags of {@link Header}: earlier messages may be missing. */
  static final int FOLLOWS_GAP = CompletionEntry.FOLLOWS_GAP;

  MessageSource source;

  /** The flags of {@link Header}. */
  int flags;

  long tag;
  long data;
  long lengthBytes;
  long sendId;
  long sequence;

  /** Whether this is a rendezvous request, whose bytes are still with the sender. */
  boolean rendezvous;

  /** The key to pull a rendezvous message by, or 0. */
  long pullKey;

  /** Where the message lies in the sender's region, if the key is that of one; else negative. */
  long regionOffset;

  /** How many of its first bytes follow a rendezvous request unasked. They are never stored. */
  long earlyBytes;

  Envelope(MessageSource source) {
    this.source = source;
  }

  final void copyFrom(Envelope other) {
    source = other.source;
    flags = other.flags;
    tag = other.tag;
    data = other.data;
    lengthBytes = other.lengthBytes;
    sendId = other.sendId;
    sequence = other.sequence;
    rendezvous = other.rendezvous;
    pullKey = other.pullKey;
    regionOffset = other.regionOffset;
  }

  final boolean has(int flag) {
    return (flags & flag) != 0;
  }

  final Remote remote() {
    return source.remote();
  }

  /** Tells the sender of a rendezvous that its bytes will not be fetched. */
  final void decline(Status status) {
    if (rendezvous) {
      source.channel().sendDone(sendId, status, 0);
    }
  }

  @Override
  public final Address sender() {
    return remote().address();
  }

  @Override
  public final boolean isTagged() {
    return has(Header.TAGGED);
  }

  @Override
  public final long tag() {
    return tag;
  }

  @Override
  public final long lengthBytes() {
    return lengthBytes;
  }

  @Override
  public final long sequence() {
    return sequence;
  }

  @Override
  public final String toString() {
    return "message of "
        + lengthBytes
        + " bytes "
        + (isTagged() ? "with tag 0x" + Long.toHexString(tag) + " " : "")
        + "from "
        + sender();
  }
}
