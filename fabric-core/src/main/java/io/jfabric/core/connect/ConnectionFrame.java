package io.jfabric.core.connect;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.jfabric.Connection;
import io.jfabric.core.check.Misuse;
import io.jfabric.core.config.Limits;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.spi.Link;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import java.lang.foreign.MemorySegment;

/** A message of the connection manager, as it crosses a link. */
public final class ConnectionFrame {
  private final ConnectionMessage message;
  private final Connection.RejectReason reason;
  private final byte[] privateData;

  public ConnectionFrame(
      ConnectionMessage message, Connection.RejectReason reason, byte[] privateData) {
    this.message = message;
    this.reason = reason;
    this.privateData = privateData;
  }

  public static ConnectionFrame read(long[] header, MemorySegment payload, long offset, int bytes) {
    Header.bounded(bytes, Limits.MAX_PRIVATE_DATA_BYTES, "the length of private data");
    return new ConnectionFrame(
        Header.fieldOf(header, 0, ConnectionMessage.values()),
        Header.fieldOf(header, 1, Connection.RejectReason.values()),
        payload.asSlice(offset, bytes).toArray(JAVA_BYTE));
  }

  /** Takes an argument of the application's. */
  public static byte[] checked(byte[] privateData) {
    if (requireNonNull(privateData, "privateData").length > Limits.MAX_PRIVATE_DATA_BYTES) {
      throw Misuse.tooLong(
          "attach private data of",
          privateData.length,
          Limits.MAX_PRIVATE_DATA_BYTES,
          "send the rest as a message");
    }
    return privateData;
  }

  public ConnectionMessage message() {
    return message;
  }

  public byte[] privateData() {
    return privateData;
  }

  public void deliverTo(ConnectionMachine machine) {
    machine.onMessage(message, reason, privateData);
  }

  public void sendOn(VirtualChannel channel) {
    channel.sendControl(header(), MemorySegment.ofArray(privateData), privateData.length, null);
  }

  /** For a link that has no channel yet. Returns whether it took the frame. */
  public boolean sendOn(Link link) {
    Header header = header();
    return link.send(
            header.words(),
            header.wordCount(),
            MemorySegment.ofArray(privateData),
            0,
            privateData.length,
            true)
        != Link.Outcome.REFUSED;
  }

  private Header header() {
    return new Header().start(FrameKind.CONNECTION, 0).field(0, message).field(1, reason);
  }
}
