package io.jfabric.tools.profile;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * One rank's spans and messages, up to a capacity. When it is full it keeps the start of the run in
 * detail and the longest spans of the rest, and adds the others to its {@link Density}.
 */
public final class Timeline implements Serializable {
  private static final int KEPT_BARRIERS = 4;

  private final int capacity;
  private final Density density;
  private transient List<Span> spans = new ArrayList<>();
  private transient List<MessageEnd> messages = new ArrayList<>();
  private long droppedUpToNanos = -1;
  private boolean dropsMessages;

  /** The capacity is that of the spans; half as many ends of messages are kept. */
  Timeline(int capacity, Density density) {
    this.capacity = capacity;
    this.density = density;
  }

  /** In the order of their recording, which for one thread's calls is that of time. */
  public List<Span> spans() {
    return spans;
  }

  List<MessageEnd> messages() {
    return messages;
  }

  public Density density() {
    return density;
  }

  /** Spans no longer than this may be missing; negative if none is. */
  public long droppedUpToNanos() {
    return droppedUpToNanos;
  }

  boolean dropsMessages() {
    return dropsMessages;
  }

  void add(Span span) {
    if (!isKept(span)) {
      drop(span);
      return;
    }
    spans.add(span);
    if (spans.size() > capacity) {
      thinTo(capacity * 3 / 4);
    }
  }

  void add(MessageEnd message) {
    if (messages.size() < capacity / 2) {
      messages.add(message);
    } else {
      dropsMessages = true;
    }
  }

  /** A copy with at most so many spans. */
  public Timeline copy(int most) {
    Timeline copy = new Timeline(capacity, density.copy());
    copy.spans.addAll(spans);
    copy.messages.addAll(messages);
    copy.droppedUpToNanos = droppedUpToNanos;
    copy.dropsMessages = dropsMessages;
    if (spans.size() > most) {
      copy.thinTo(most);
    }
    return copy;
  }

  private void thinTo(int most) {
    int whole = most / 2;
    List<Span> rest = spans.subList(whole, spans.size());
    long[] lengths = rest.stream().mapToLong(Span::nanos).sorted().toArray();
    droppedUpToNanos = Math.max(droppedUpToNanos, lengths[spans.size() - most - 1]);
    List<Span> kept = new ArrayList<>(spans.subList(0, whole));
    for (Span span : rest) {
      if (isKept(span)) {
        kept.add(span);
      } else {
        drop(span);
      }
    }
    spans = kept;
  }

  /** The shortest wait in a barrier is that of the rank which all others waited for. */
  private boolean isKept(Span span) {
    Span.Cause cause = span.cause();
    return span.nanos() > droppedUpToNanos
        || (cause != null && cause.peer() == Span.EVERYBODY && cause.messageId() < KEPT_BARRIERS);
  }

  private void drop(Span span) {
    density.add(span.activity(), span.start(), span.end(), (double) span.nanos());
  }

  // By hand, since the default form of so many records would take seconds at the end of a job.
  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    out.writeInt(spans.size());
    for (Span span : spans) {
      out.writeByte(span.activity().ordinal());
      out.writeInt(span.thread());
      out.writeInt(span.name());
      out.writeInt(span.row());
      out.writeLong(span.start());
      out.writeLong(span.end());
      Span.Cause cause = span.cause();
      out.writeBoolean(cause != null);
      if (cause != null) {
        out.writeByte(cause.reason().ordinal());
        out.writeInt(cause.peer());
        out.writeBoolean(cause.ofSend());
        out.writeLong(cause.messageId());
        out.writeLong(cause.readyNanos());
      }
    }
    out.writeInt(messages.size());
    for (MessageEnd message : messages) {
      out.writeByte(message.side().ordinal());
      out.writeInt(message.peer());
      out.writeLong(message.id());
      out.writeInt(message.row());
      out.writeLong(message.bytes());
      out.writeLong(message.start());
      out.writeLong(message.end());
    }
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    spans = new ArrayList<>();
    messages = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      spans.add(
          new Span(
              Span.Activity.values()[in.readByte()],
              in.readInt(),
              in.readInt(),
              in.readInt(),
              in.readLong(),
              in.readLong(),
              in.readBoolean()
                  ? new Span.Cause(
                      Reason.values()[in.readByte()],
                      in.readInt(),
                      in.readBoolean(),
                      in.readLong(),
                      in.readLong())
                  : null));
    }
    for (int left = in.readInt(); left > 0; left--) {
      messages.add(
          new MessageEnd(
              MessageEnd.Side.values()[in.readByte()],
              in.readInt(),
              in.readLong(),
              in.readInt(),
              in.readLong(),
              in.readLong(),
              in.readLong()));
    }
  }
}
