package io.jfabric.internal;

import io.jfabric.Address;
import io.jfabric.Completion;
import io.jfabric.CompletionFlag;
import io.jfabric.ErrorCode;
import io.jfabric.Peer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The one {@link Completion}, with its fields open to the core. */
public sealed class CompletionEntry implements Completion permits InPlaceEntry {
  /** The bits of {@link #flags} that stand for no {@link CompletionFlag}. */
  public static final int FOLLOWS_GAP = 1 << 29;

  public static final int PEER_LOSS = 1 << 30;

  /** The operation was dropped because its endpoint closed. */
  public static final int DROPPED = 1 << 28;

  public @Nullable Object context;
  public int flags;
  public long length;
  public long overflowLength;
  public long offset;
  public long tag;
  public long data;
  public @Nullable Peer peer;
  public @Nullable Address peerAddress;
  public @Nullable ErrorCode error;
  public @Nullable String errorMessage;

  public CompletionEntry() {}

  /** The flag's bit in {@link #flags}. */
  public static int bit(CompletionFlag flag) {
    return 1 << flag.ordinal();
  }

  /** Makes this a plain success. */
  public void set(
      @Nullable Object context,
      int flags,
      long length,
      long tag,
      long data,
      @Nullable Peer peer,
      @Nullable Address peerAddress) {
    this.flags = flags;
    this.length = length;
    this.tag = tag;
    this.data = data;
    overflowLength = 0;
    offset = 0;
    // Storing a reference costs a collector barrier, and entries mostly see the same ones again.
    if (this.context != context) {
      this.context = context;
    }
    if (this.peer != peer) {
      this.peer = peer;
    }
    if (this.peerAddress != peerAddress) {
      this.peerAddress = peerAddress;
    }
    if (error != null) {
      error = null;
      errorMessage = null;
    }
  }

  /** Copies this entry, which then lets go of the context. */
  public void moveTo(CompletionEntry target) {
    target.copyFrom(this);
    context = null;
  }

  private void copyFrom(CompletionEntry other) {
    set(
        other.context,
        other.flags,
        other.length,
        other.tag,
        other.data,
        other.peer,
        other.peerAddress);
    offset = other.offset;
    if (other.error != null) {
      overflowLength = other.overflowLength;
      error = other.error;
      errorMessage = other.errorMessage;
    }
  }

  @Override
  public @Nullable Object context() {
    return context;
  }

  @Override
  public boolean has(CompletionFlag flag) {
    return (flags & bit(flag)) != 0;
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public long overflowLength() {
    return overflowLength;
  }

  @Override
  public long offset() {
    return offset;
  }

  @Override
  public long tag() {
    return tag;
  }

  @Override
  public long data() {
    return data;
  }

  @Override
  public @Nullable Peer peer() {
    return peer;
  }

  @Override
  public @Nullable Address peerAddress() {
    return peerAddress;
  }

  @Override
  public boolean followsGap() {
    return (flags & FOLLOWS_GAP) != 0;
  }

  @Override
  public boolean isPeerLoss() {
    return (flags & PEER_LOSS) != 0;
  }

  @Override
  public boolean failed() {
    return error != null;
  }

  @Override
  public ErrorCode error() {
    if (error == null) {
      throw new IllegalStateException(
          "this completion is a success and has no error; ask failed() first");
    }
    return error;
  }

  @Override
  public String errorMessage() {
    return errorMessage == null ? "" : errorMessage;
  }

  @Override
  public String toString() {
    return (error == null ? "completed " : error + " ")
        + Arrays.stream(CompletionFlag.values()).filter(this::has).toList()
        + " context="
        + context
        + " length="
        + length
        + (has(CompletionFlag.TAGGED) ? " tag=0x" + Long.toHexString(tag) : "")
        + (has(CompletionFlag.REMOTE_DATA) ? " data=0x" + Long.toHexString(data) : "")
        + (peerAddress == null ? "" : " peer=" + peerAddress)
        + (error == null ? "" : ": " + errorMessage);
  }
}
