package io.jfabric.launch.pmi;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lines over a socket. One thread reads; any may write. The socket is non-blocking, because an
 * interrupt closes a blocking one.
 */
final class PmiChannel {
  static final int MAX_LINE_BYTES = 8192;
  private static final long WRITE_RETRY_NANOS = 1_000_000;

  private final SocketChannel socket;
  private final Selector selector;
  private final ByteBuffer input = ByteBuffer.allocate(MAX_LINE_BYTES);

  PmiChannel(SocketChannel socket) throws IOException {
    this.socket = socket;
    this.selector = Selector.open();
    socket.configureBlocking(false).register(selector, SelectionKey.OP_READ);
  }

  synchronized void write(String line) throws IOException {
    ByteBuffer bytes = StandardCharsets.ISO_8859_1.encode(line + "\n");
    while (bytes.hasRemaining()) {
      if (socket.write(bytes) == 0) {
        LockSupport.parkNanos(WRITE_RETRY_NANOS);
      }
    }
  }

  /** The next message, or null once the other side has closed. */
  @Nullable PmiMessage read() throws IOException {
    while (true) {
      for (int end = 0; end < input.position(); end++) {
        if (input.get(end) == '\n') {
          String line = new String(input.array(), 0, end, StandardCharsets.ISO_8859_1);
          input.flip().position(end + 1).compact();
          return new PmiMessage(line);
        }
      }
      if (!input.hasRemaining()) {
        throw new ProtocolException("a PMI message is longer than " + MAX_LINE_BYTES + " bytes");
      }
      try {
        selector.select(_ -> {});
      } catch (ClosedSelectorException _) {
        throw new InterruptedIOException("this process is ending");
      }
      if (socket.read(input) < 0) {
        return null;
      }
    }
  }

  /**
   * Makes {@link #read} throw {@link InterruptedIOException}. The socket stays open, since closing
   * an inherited one also detaches standard output and standard error.
   */
  void stopReading() throws IOException {
    selector.close();
  }
}
