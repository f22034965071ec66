package io.jfabric.transports.local;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.spi.RemoteAccess;
import io.jfabric.transports.ring.Ring;
import io.jfabric.transports.ring.RingReader;
import io.jfabric.transports.ring.RingWriter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** One end of a link. The other end's threads call only {@link #endSoon} on it. */
final class LocalLink implements Link {
  private static final int FRAMES_PER_POLL = 64;

  /** A longer message is copied once, which is cheaper than twice through the ring. */
  private static final int MAX_PAYLOAD_BYTES = 16 << 10;

  /** An endpoint's first links get large rings, and the rest small ones. */
  private static final int LARGE_RINGS = 8;

  private static final int LARGE_RING_BYTES = 128 << 10;
  private static final int SMALL_RING_BYTES = 32 << 10;

  private record Ending(ErrorCode code, String reason) {}

  /** Whether the NIC polls this link, rather than wait for a notification. */
  boolean active;

  private final LocalNic nic;
  private final Address peer;
  private @Nullable LinkHandler handler;
  private @Nullable LocalLink otherEnd;
  private @Nullable LocalNic peerNic;
  private @Nullable RingWriter writer;
  private @Nullable RingReader reader;
  private int maxPayloadBytes = MIN_PAYLOAD_BYTES;
  private boolean hadFrames;
  private boolean closed;

  /** Set after the peer's last frame. */
  private volatile @Nullable Ending ending;

  LocalLink(LocalNic nic, Address peer) {
    this.nic = nic;
    this.peer = peer;
  }

  /**
   * Gives two new ends their rings, or has this one fail.
   *
   * @param earlierLinks how many links this end's NIC has
   */
  boolean tryJoin(LocalLink other, int earlierLinks) {
    int ringBytes = earlierLinks < LARGE_RINGS ? LARGE_RING_BYTES : SMALL_RING_BYTES;
    long halfBytes = Ring.CONTROL_BYTES + ringBytes;
    MemorySegment memory;
    try {
      // Freed by the collector, so that neither end has to wait for the other to close.
      memory = Arena.ofAuto().allocate(2 * halfBytes, Ring.CONTROL_BYTES);
    } catch (OutOfMemoryError e) {
      endSoon(
          ErrorCode.ENOSPC,
          "no memory for the link's rings (" + e.getMessage() + "); raise -XX:MaxDirectMemorySize");
      return false;
    }
    writeTo(other, memory.asSlice(0, halfBytes));
    other.writeTo(this, memory.asSlice(halfBytes));
    return true;
  }

  private void writeTo(LocalLink other, MemorySegment ring) {
    MemorySegment control = ring.asSlice(0, Ring.CONTROL_BYTES);
    MemorySegment frames = ring.asSlice(Ring.CONTROL_BYTES);
    otherEnd = other;
    peerNic = other.nic;
    writer = new RingWriter(control, frames);
    maxPayloadBytes = Math.min(MAX_PAYLOAD_BYTES, writer.capacityBytes / 4);
    other.reader = new RingReader(control, frames);
    other.reader.requestNotification(0);
  }

  void setHandler(LinkHandler handler) {
    this.handler = handler;
  }

  boolean hasHandler() {
    return handler != null;
  }

  @Override
  public Outcome send(
      long[] header,
      int headerWords,
      MemorySegment payload,
      long offset,
      int bytes,
      boolean urgent) {
    RingWriter ring = writer;
    return ring != null
            && (ring.tryWrite(header, headerWords, payload, offset, bytes)
                || (askForRoom(ring) && ring.tryWrite(header, headerWords, payload, offset, bytes)))
        ? written(ring)
        : Outcome.REFUSED;
  }

  @Override
  public Outcome send(
      long firstWord,
      long secondWord,
      MemorySegment payload,
      long offset,
      int bytes,
      boolean urgent) {
    RingWriter ring = writer;
    return ring != null
            && (ring.tryWrite(firstWord, secondWord, payload, offset, bytes)
                || (askForRoom(ring)
                    && ring.tryWrite(firstWord, secondWord, payload, offset, bytes)))
        ? written(ring)
        : Outcome.REFUSED;
  }

  /** The caller tries once more, since the reader may have made room just before the request. */
  private static boolean askForRoom(RingWriter ring) {
    ring.askForRoomIfFull();
    VarHandle.fullFence();
    return true;
  }

  private Outcome written(RingWriter ring) {
    // Pairs with tryBecomeIdle: the reader sees the frame, or this end sees the request.
    VarHandle.fullFence();
    if (ring.wantsNotification() && ring.takeNotification() >= 0) {
      requireNonNull(peerNic).notify(requireNonNull(otherEnd));
    }
    return Outcome.TRANSMITTED;
  }

  /** Delivers a bounded number of frames, and returns how many. */
  int poll() {
    int frames = 0;
    for (RingReader ring = reader; ring != null && frames < FRAMES_PER_POLL; ring = reader) {
      long marker = ring.nextMarker();
      if (marker == 0) {
        break;
      }
      // Only this class writes the ring, so the marker is valid.
      var _ = ring.deliver(marker, requireNonNull(handler));
      if (ring.owesRoom() && ring.publishConsumed()) {
        requireNonNull(peerNic).wake();
      }
      hadFrames = true;
      frames++;
    }
    return frames;
  }

  /** Whether a frame has come since the last call. */
  boolean takeHadFrames() {
    boolean had = hadFrames;
    hadFrames = false;
    return had;
  }

  /** Asks the writer for a notification. Returns false if a frame is there already. */
  boolean tryBecomeIdle() {
    if (reader == null) {
      return true;
    }
    reader.requestNotification(0);
    VarHandle.fullFence();
    return reader.nextMarker() == 0;
  }

  @Override
  public boolean offload(RemoteAccess access) {
    if (peerNic == null || closed || ending != null) {
      return false;
    }
    peerNic.memory.execute(access, peerNic.copy);
    nic.finishSoon(access);
    return true;
  }

  /** Has a later poll take the link down. Any thread may call. */
  void endSoon(ErrorCode code, String reason) {
    ending = new Ending(code, reason);
    nic.notify(this);
  }

  boolean isEnding() {
    return ending != null;
  }

  /** Delivers the last frames of a link that {@link #isEnding}, and reports its end. */
  void goDown() {
    // Nothing sent from here on would be read, so it must not count as transmitted.
    writer = null;
    while (poll() > 0) {
      // The peer writes no more, so this ends within a ringful.
    }
    if (!closed) {
      close();
      Ending cause = requireNonNull(ending);
      requireNonNull(handler).onDown(cause.code, cause.reason);
    }
  }

  @Override
  public Address peerAddress() {
    return peer;
  }

  @Override
  public boolean isReady() {
    return writer != null;
  }

  @Override
  public int maxPayloadBytes() {
    return maxPayloadBytes;
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    writer = null;
    reader = null;
    nic.forget(this);
    if (otherEnd != null && ending == null) {
      otherEnd.endSoon(
          ErrorCode.ECONNRESET, "the peer has closed its endpoint, or its link to this one");
    }
  }
}
