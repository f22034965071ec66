package io.jfabric.sim.nic;

import static java.util.Objects.requireNonNull;

import io.jfabric.sim.engine.Event;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Reuses what every message needs. Frames come in sizes that are powers of two. */
final class FramePool {
  private static final int SMALLEST_BYTES = 16;
  private static final long MAX_IDLE_BYTES = 64 << 20;

  private final @Nullable Frame[] idleBySize = new Frame[Integer.SIZE];
  private final ArrayDeque<Acknowledgement> idleAcknowledgements = new ArrayDeque<>();
  private long idleBytes;

  Frame take(int payloadBytes) {
    int size = sizeOf(payloadBytes);
    Frame frame = idleBySize[size];
    if (frame == null) {
      return new Frame(1 << size);
    }
    idleBySize[size] = (Frame) frame.next;
    idleBytes -= frame.capacityBytes();
    return frame;
  }

  void give(Frame frame) {
    frame.forget();
    if (idleBytes < MAX_IDLE_BYTES) {
      int size = sizeOf(frame.capacityBytes());
      frame.next = idleBySize[size];
      idleBySize[size] = frame;
      idleBytes += frame.capacityBytes();
    }
  }

  /** The event that tells a sender how many of its frames have arrived. */
  Event acknowledgement(Mailbox sender, long count) {
    Acknowledgement event =
        idleAcknowledgements.isEmpty() ? new Acknowledgement() : idleAcknowledgements.removeLast();
    event.sender = sender;
    event.count = count;
    return event;
  }

  private static int sizeOf(int bytes) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(bytes, SMALLEST_BYTES) - 1);
  }

  private final class Acknowledgement extends Event {
    @Nullable Mailbox sender;
    long count;

    @Override
    protected void fire() {
      requireNonNull(sender).onAcknowledged(count);
      sender = null;
      idleAcknowledgements.addLast(this);
    }

    @Override
    protected long fingerprint() {
      return count;
    }
  }
}
