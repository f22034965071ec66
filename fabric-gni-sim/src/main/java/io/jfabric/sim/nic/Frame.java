package io.jfabric.sim.nic;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.sim.observe.TransferKind;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One short message, from the sender's call to the receiver's poll. Pooled. */
final class Frame extends Transfer {
  /** What the real provider's header takes on the wire. The core's own header stands in for it. */
  private static final int HEADER_BYTES = 32;

  private static final int PACKET_BYTES = 64;

  private final long[] header = new long[Link.MAX_HEADER_WORDS];
  private final byte[] payload;
  private final MemorySegment payloadSegment;
  private int headerWords;
  private int payloadBytes;

  long sequence;

  /** Credits that it takes back to the other end. */
  int credits;

  /** The flight time of an answer to it. */
  long returnPicos;

  /** Not null if it only says why its sender has closed the channel. */
  @Nullable String farewell;

  Frame(int capacityBytes) {
    payload = new byte[capacityBytes];
    payloadSegment = MemorySegment.ofArray(payload);
  }

  void fill(long[] words, int wordCount, MemorySegment source, long offset, int bytes) {
    if (bytes > 0) {
      MemorySegment.copy(source, JAVA_BYTE, offset, payload, 0, bytes);
    }
    System.arraycopy(words, 0, header, 0, wordCount);
    headerWords = wordCount;
    payloadBytes = bytes;
  }

  void makeFarewell(String reason) {
    farewell = reason;
    payloadBytes = 0;
  }

  void address(SimLink sender, long place) {
    setLink(sender);
    sequence = place;
  }

  void forget() {
    setLink(null);
    farewell = null;
  }

  void handTo(LinkHandler handler) {
    handler.onFrame(header, headerWords, payloadSegment, 0, payloadBytes);
  }

  int capacityBytes() {
    return payload.length;
  }

  int payloadBytes() {
    return payloadBytes;
  }

  /** If not, the receiver misses its cache a second time before it can copy. */
  boolean fitsOnePacket() {
    return bytes() <= PACKET_BYTES;
  }

  @Override
  TransferKind kind() {
    return TransferKind.MESSAGE;
  }

  @Override
  long bytes() {
    return HEADER_BYTES + (long) payloadBytes;
  }

  @Override
  void launch(Wire wire) {
    Host from = link().host;
    Host to = link().far().host;
    if (wire.admits(this, from, to, true)
        && wire.carry(this, from, to, bytes(), from.node.fmaPut, 0)) {
      returnPicos = wire.returnPicos();
      next(Step.ARRIVE, wire.arrivalPicos());
    }
  }

  @Override
  void arrive() {
    SimLink far = link().far();
    if (farewell == null) {
      report(link().host, far.host);
    }
    far.mailbox.onArrival(this);
  }

  @Override
  void deliver() {
    link().far().mailbox.deliver(this);
  }
}
