package io.jfabric.cli.soak;

import io.jfabric.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A receive or peek, and the entries that it got. It is its operation's context. */
final class Receive {
  enum Form {
    PLAIN,
    MULTI,
    PEEK,
    /** A peek that drops its message. */
    DISCARD,
    /** A peek that reserves its message, and then the receive that takes it. */
    CLAIM
  }

  /**
   * A message as an entry described it.
   *
   * @param bytes what was in the buffer at that moment; null for a peek or a broken transfer
   * @param seenAt the receiver's clock
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost time.
  record Arrival(
      Station sender,
      long tag,
      boolean hasData,
      long data,
      long offset,
      long messageBytes,
      byte @Nullable [] bytes,
      boolean broken,
      int seenAt) {}

  final Station owner;
  final Form form;
  final boolean tagged;
  final long tag;
  final long ignore;

  /** Null for any. */
  final @Nullable Station source;

  final Buffer buffer;
  final List<Arrival> arrivals = new ArrayList<>(1);

  boolean general;

  /** Whether it takes any message of its kind, and is there so that the round must end. */
  boolean sweeps;

  int index;
  int postedAt;
  boolean claimed;
  boolean ended;
  @Nullable ErrorCode error;

  /** The receiver's clock when a cancel was accepted, or 0. */
  int cancelledAt;

  Receive(
      Station owner,
      Form form,
      boolean tagged,
      long tag,
      long ignore,
      @Nullable Station source,
      Buffer buffer) {
    this.owner = owner;
    this.form = form;
    this.tagged = tagged;
    this.tag = tag;
    this.ignore = ignore;
    this.source = source;
    this.buffer = buffer;
  }

  boolean takes(boolean messageTagged, long messageTag, Station sender) {
    return tagged == messageTagged
        && ((tag ^ messageTag) & ~ignore) == 0
        && (source == null || source == sender || !owner.setup.directed);
  }

  @Override
  public String toString() {
    return form.name().toLowerCase(Locale.ROOT)
        + " receive #"
        + index
        + " of "
        + buffer.bytes
        + " bytes at "
        + owner
        + " from "
        + (source == null ? "anyone" : source)
        + (tagged ? " with tag 0x" + Long.toHexString(tag) : "")
        + (ignore != 0 ? " ignoring 0x" + Long.toHexString(ignore) : "");
  }
}
