package io.jfabric.core.peer;

import io.jfabric.Address;
import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.progress.DeviceSleep;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import java.lang.foreign.MemorySegment;

/** An endpoint's link to itself, so that no provider needs one. Frames wait for the next poll. */
final class LoopbackLink implements Link {
  private static final int MAX_PAYLOAD_BYTES = 16 << 10;
  private static final int MAX_FRAMES = 256;

  private final Address address;
  private final LinkHandler handler;
  private final DeviceSleep sleep;
  private final FrameQueue frames = new FrameQueue(new BlockPool());
  private final long[] shortHeader = new long[2];

  LoopbackLink(Address address, LinkHandler handler, DeviceSleep sleep) {
    this.address = address;
    this.handler = handler;
    this.sleep = sleep;
  }

  int poll() {
    int delivered = 0;
    for (int most = frames.size(); delivered < most && frames.size() > 0; delivered++) {
      FrameQueue.Frame frame = frames.remove();
      handler.onFrame(frame.words, frame.wordCount, frame.payload, 0, frame.payloadBytes);
      frames.recycle(frame);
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
    frames.add(payload, offset, bytes).setHeader(header, headerWords);
    sleep.wake();
    return Outcome.TRANSMITTED;
  }

  @Override
  public Outcome send(
      long firstWord,
      long secondWord,
      MemorySegment payload,
      long offset,
      int bytes,
      boolean urgent) {
    shortHeader[0] = firstWord;
    shortHeader[1] = secondWord;
    return send(shortHeader, 2, payload, offset, bytes, urgent);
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
