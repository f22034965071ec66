package io.jfabric.sim.nic;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.sim.observe.TransferKind;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** One short message, from the sender's call to the receiver's poll. Pooled. */
final class Frame extends Transfer {
  /** What the real provider's header takes on the wire. The core's own header stands in for it. */
  private static final int HEADER_BYTES = 32;

  private static final int PACKET_BYTES = 64;

  private static final int MAX_HEADER_BYTES = Link.MAX_HEADER_WORDS * Long.BYTES;
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  /** The header's words and then the payload, so that a short message is one cache line or two. */
  private final byte[] contents;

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
    contents = new byte[MAX_HEADER_BYTES + capacityBytes];
  }

  void fill(long[] words, int wordCount, MemorySegment source, long offset, int bytes) {
    if (bytes > 0) {
      MemorySegment.copy(source, JAVA_BYTE, offset, contents, wordCount * Long.BYTES, bytes);
    }
    for (int word = 0; word < wordCount; word++) {
      WORD.set(contents, word * Long.BYTES, words[word]);
    }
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

  void handTo(LinkHandler handler, Tray tray) {
    for (int word = 0; word < headerWords; word++) {
      tray.header[word] = (long) WORD.get(contents, word * Long.BYTES);
    }
    System.arraycopy(contents, headerWords * Long.BYTES, tray.payload, 0, payloadBytes);
    if (headerWords == 2) {
      handler.onFrame(tray.header[0], tray.header[1], tray.segment, 0, payloadBytes);
    } else {
      handler.onFrame(tray.header, headerWords, tray.segment, 0, payloadBytes);
    }
  }

  int capacityBytes() {
    return contents.length - MAX_HEADER_BYTES;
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
    Host to = link().farHost;
    if (wire.admits(this, from, to, true)
        && wire.carry(this, from, to, bytes(), from.node.fmaPut, 0)) {
      returnPicos = wire.returnPicos();
      next(Step.ARRIVE, wire.arrivalPicos());
    }
  }

  @Override
  protected long prefetch(int depth) {
    long own = depth == 1 && step() == Step.ARRIVE ? contents[0] + contents[Long.BYTES * 4] : 0;
    return own + super.prefetch(depth);
  }

  @Override
  void arrive() {
    SimLink far = link().far();
    if (farewell == null) {
      link().hardware.wire.report(this, link().rank(), link().farRank());
    }
    far.mailbox.onArrival(this);
  }

  @Override
  void deliver() {
    link().far().mailbox.deliver(this);
  }

  /** Where the core reads a frame. One serves a whole machine, which delivers one at a time. */
  static final class Tray {
    private final long[] header = new long[Link.MAX_HEADER_WORDS];
    private final long[] shortHeader = new long[2];
    private final byte[] payload;
    private final MemorySegment segment;

    Tray(int maxPayloadBytes) {
      payload = new byte[maxPayloadBytes];
      segment = MemorySegment.ofArray(payload);
    }

    /** Two words as an array, until the next call. */
    long[] shortHeader(long firstWord, long secondWord) {
      shortHeader[0] = firstWord;
      shortHeader[1] = secondWord;
      return shortHeader;
    }
  }
}
