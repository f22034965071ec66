package io.jfabric.transports.auto;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.core.spi.BulkPiece;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One transport's link to a neighbour. Each side's first frame on it is a greeting that holds its
 * address; the core sees all the rest.
 */
final class Route implements LinkHandler {
  /** "auto", and the version of this exchange. */
  private static final long GREETING = 0x6175746f_00000001L;

  final boolean byShm;
  NeighbourLink owner;

  private @Nullable Link link;
  private @Nullable LinkHandler core;
  private @Nullable Address greeter;
  private boolean greeted;

  Route(NeighbourLink owner, boolean byShm) {
    this.owner = owner;
    this.byShm = byShm;
  }

  Route over(Link transport) {
    link = transport;
    return this;
  }

  Link link() {
    return requireNonNull(link);
  }

  /** Who has greeted from the other side, if anyone has yet. */
  @Nullable Address greeter() {
    return greeter;
  }

  /** Passes on what follows the peer's greeting. */
  void deliverTo(LinkHandler handler) {
    core = handler;
  }

  /** Returns whether this side has greeted, now or before. */
  boolean tryToGreet(Address own) {
    if (!greeted && link().isReady()) {
      byte[] text = own.toBytes();
      Link.Outcome outcome =
          link().send(new long[] {GREETING}, 1, MemorySegment.ofArray(text), 0, text.length, true);
      greeted = outcome != Link.Outcome.REFUSED;
    }
    return greeted;
  }

  @Override
  public void onFrame(
      long[] header, int headerWords, MemorySegment payload, long offset, int bytes) {
    if (core != null) {
      core.onFrame(header, headerWords, payload, offset, bytes);
    } else {
      onGreeting(header[0], payload.asSlice(offset, bytes));
    }
  }

  @Override
  public void onFrame(
      long firstWord, long secondWord, MemorySegment payload, long offset, int bytes) {
    if (core != null) {
      core.onFrame(firstWord, secondWord, payload, offset, bytes);
    } else {
      onGreeting(firstWord, payload.asSlice(offset, bytes));
    }
  }

  private void onGreeting(long word, MemorySegment text) {
    greeter = word == GREETING && greeter == null ? owner.peerNamedIn(text) : null;
    if (greeter == null) {
      refuse();
    } else {
      owner.onGreeted(this);
    }
  }

  private void refuse() {
    link().close();
    onDown(
        ErrorCode.EPROTO,
        "the peer's handshake is not that of provider auto; run the same release of jfabric on both sides");
  }

  @Override
  public void onBulk(long transferId, BulkPiece piece) {
    if (core != null) {
      core.onBulk(transferId, piece);
    } else {
      refuse();
    }
  }

  @Override
  public void onTransmitted(long count) {
    // A transport that reports at all carries none of the core's frames before the peer's greeting.
    if (core != null) {
      core.onTransmitted(count - 1);
    }
  }

  @Override
  public void onDown(ErrorCode code, String reason) {
    owner.onDown(this, code, reason);
  }
}
