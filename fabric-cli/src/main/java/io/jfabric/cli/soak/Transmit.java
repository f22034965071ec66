package io.jfabric.cli.soak;

import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.CompletionLevel;
import io.jfabric.ErrorCode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A planned send or remote access, and what became of it. It is its operation's context. */
final class Transmit {
  /** Remote data carries {@link #index} in these bits, so that the target can tell whose it is. */
  static final long INDEX_MASK = 0xFFFF;

  enum Verb {
    SEND,
    WRITE,
    READ,
    ATOMIC,
    /** A fetching add of one to a word that all initiators share. */
    TICKET
  }

  final Verb verb;
  final Station from;
  final Station to;
  final int index;

  int bytes;
  int noiseStart;
  int parts = 1;
  boolean general;
  boolean tagged;
  long tag;
  boolean hasData;
  long data;
  boolean inject;
  boolean silent;
  boolean more;
  boolean fence;
  boolean toBeCancelled;
  @Nullable CompletionLevel level;

  /** The count of the station's gate that starts it, or 0. */
  long gateThreshold;

  /** The count of the station's sends that starts it, or 0. */
  long sendsThreshold;

  /** How far to move the gate once this is posted. */
  int opensGateBy;

  long key;
  int remoteOffset;
  boolean denied;
  int windowPass;
  AtomicOperator operator = AtomicOperator.SUM;
  AtomicType type = AtomicType.INT64;
  byte @Nullable [] compare;

  /** What a read or a fetching atomic must return. */
  byte @Nullable [] expected;

  /** A write that must be in place when this message is received. */
  @Nullable Transmit follows;

  @Nullable Buffer source;
  @Nullable Buffer compareBuffer;
  @Nullable Buffer result;
  byte @Nullable [] fetched;
  boolean cancelAccepted;
  boolean ended;
  @Nullable ErrorCode error;

  /** How many receives the target had posted when this send completed. */
  int receivesPostedAtEnd = Integer.MAX_VALUE;

  /**
   * How many operations had failed on its endpoint when it was posted, in a round with a victim.
   */
  long errorsAtPost;

  /** Whether the target has had an entry that names this operation by its data. */
  boolean noticed;

  Transmit(Verb verb, Station from, Station to, int index) {
    this.verb = verb;
    this.from = from;
    this.to = to;
    this.index = index;
  }

  boolean fetches() {
    return verb == Verb.READ || verb == Verb.TICKET || expected != null;
  }

  boolean isTriggered() {
    return gateThreshold + sendsThreshold > 0;
  }

  boolean hasSource() {
    return verb != Verb.READ && operator != AtomicOperator.READ;
  }

  CompletionLevel effectiveLevel() {
    return level != null ? level : from.setup.level;
  }

  @Override
  public String toString() {
    return (inject ? "injected " : "")
        + (fence ? "fenced " : "")
        + (isTriggered() ? "triggered " : "")
        + verb.name().toLowerCase(Locale.ROOT)
        + " #"
        + index
        + " of "
        + bytes
        + " bytes from "
        + from
        + " to "
        + to
        + (tagged ? " with tag 0x" + Long.toHexString(tag) : "")
        + (verb == Verb.SEND ? " at level " + effectiveLevel() : " at offset " + remoteOffset)
        + (verb == Verb.ATOMIC ? ", " + operator + " on " + type : "");
  }
}
