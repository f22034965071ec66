package io.jfabric.core;

import io.jfabric.Address;
import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/** An endpoint's link to itself, so that no provider needs one. Frames wait for the next poll. */
final class LoopbackLink implements Link {
  private static final int MAX_PAYLOAD_BYTES = 16 << 10;
  private static final int MAX_FRAMES = 256;

  private final Address address;
  private final LinkHandler handler;
  private final Runnable onSend;
  private final BlockPool blocks = new BlockPool();
  private final ArrayDeque<HeldFrame> frames = new ArrayDeque<>(2);
  private final ArrayDeque<HeldFrame> spares = new ArrayDeque<>(2);

  LoopbackLink(Address address, LinkHandler handler, Runnable onSend) {
    this.address = address;
    this.handler = handler;
    this.onSend = onSend;
  }

  int poll() {
    int delivered = 0;
    for (int most = frames.size(); delivered < most && !frames.isEmpty(); delivered++) {
      HeldFrame frame = frames.remove();
      handler.onFrame(frame.words, frame.wordCount, frame.payload, 0, frame.payloadBytes);
      frame.clear(blocks);
      spares.push(frame);
    }
    return delivered;
  }

  @Override
  public Outcome send(
      long[] header,
      int headerWords,
      MemorySegment payload,
      long offset,
      int bytes,
      boolean urgent) {
    if (frames.size() >= MAX_FRAMES) {
      return Outcome.REFUSED;
    }
    HeldFrame frame = spares.isEmpty() ? new HeldFrame() : spares.pop();
    frame.fill(header, headerWords, payload, offset, bytes, blocks);
    frames.add(frame);
    onSend.run();
    return Outcome.TRANSMITTED;
  }

  @Override
  public Address peerAddress() {
    return address;
  }

  @Override
  public String transport() {
    return "self";
  }

  @Override
  public boolean isReady() {
    return true;
  }

  @Override
  public int maxPayloadBytes() {
    return MAX_PAYLOAD_BYTES;
  }

  @Override
  public void close() {
    frames.clear();
  }
}
