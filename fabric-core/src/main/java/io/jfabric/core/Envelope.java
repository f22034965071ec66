package io.jfabric.core;

import io.jfabric.Address;
import io.jfabric.core.observe.MessageView;
import io.jfabric.core.wire.Header;

/** What is known of an arriving message, apart from its bytes. */
class Envelope implements MessageView {
  /** Beside the flags of {@link Header}: earlier messages may be missing. */
  static final int FOLLOWS_GAP = 1 << 8;

  Channel channel;

  /** The flags of {@link Header}. */
  int flags;

  long tag;
  long data;
  long lengthBytes;
  long sendId;
  long sequence;

  /** Whether the bytes are still with the sender. */
  boolean announced;

  /** The key to pull an announced message by, or 0. */
  long pullKey;

  /** Where the message lies in the sender's region, if the key is that of one; else negative. */
  long regionOffset;

  Envelope(Channel channel) {
    this.channel = channel;
  }

  final void copyFrom(Envelope other) {
    channel = other.channel;
    flags = other.flags;
    tag = other.tag;
    data = other.data;
    lengthBytes = other.lengthBytes;
    sendId = other.sendId;
    sequence = other.sequence;
    announced = other.announced;
    pullKey = other.pullKey;
    regionOffset = other.regionOffset;
  }

  final boolean has(int flag) {
    return (flags & flag) != 0;
  }

  @Override
  public final Address sender() {
    return channel.remote.address;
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
