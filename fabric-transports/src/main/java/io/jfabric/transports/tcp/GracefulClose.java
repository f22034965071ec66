package io.jfabric.transports.tcp;

import io.jfabric.Setting;
import io.jfabric.log.Loggers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.slf4j.Logger;

/**
 * Ends a connection without losing its last bytes. A closed socket answers whatever arrives with a
 * reset, and drops what it has not yet delivered. So the socket stays open, and discards its input,
 * until the peer has read to the end and closed too.
 */
final class GracefulClose {
  private static final Logger LOG = Loggers.of(GracefulClose.class);
  private static final int CHUNK_BYTES = 16 << 10;
  private static final int READS_PER_TURN = 16;
  private static final long EXIT_CHECK_MILLIS = 10;

  private enum Stage {
    WRITING,
    DELIVERING,
    AWAITING_CLOSE
  }

  private final SocketChannel socket;
  private final ByteBuffer unsent;
  private Stage stage = Stage.WRITING;

  GracefulClose(SocketChannel socket, ByteBuffer unsent) {
    this.socket = socket;
    this.unsent = unsent;
  }

  /** Returns the selector operations to wait for, or 0 once the socket can be closed. */
  int advance(boolean writable) {
    try {
      if (discardInput()) {
        return 0;
      }
      if (stage == Stage.WRITING) {
        socket.write(unsent);
        if (!unsent.hasRemaining()) {
          Sockets.writableMeansDelivered(socket);
          stage = Stage.DELIVERING;
        }
      } else if (stage == Stage.DELIVERING && writable) {
        socket.shutdownOutput();
        stage = Stage.AWAITING_CLOSE;
      }
      return SelectionKey.OP_READ | (stage == Stage.AWAITING_CLOSE ? 0 : SelectionKey.OP_WRITE);
    } catch (IOException e) {
      return 0;
    }
  }

  /** Returns whether the peer has closed, after which it wants nothing more. */
  private boolean discardInput() throws IOException {
    ByteBuffer waste = ByteBuffer.allocate(CHUNK_BYTES);
    int bytes = CHUNK_BYTES;
    for (int i = 0; i < READS_PER_TURN && bytes > 0; i++) {
      bytes = socket.read(waste.clear());
    }
    return bytes < 0;
  }

  /**
   * Holds up the end of the JVM, which closes every socket, until the peers' kernels have what was
   * written or the linger time is over.
   */
  static void awaitDelivery(Collection<Connection> connections) {
    List<Connection> waiting = new ArrayList<>(connections);
    if (waiting.isEmpty()) {
      return;
    }
    long startNanos = System.nanoTime();
    try (Selector selector = Selector.open()) {
      waiting.removeIf(connection -> !watchDelivery(connection, selector));
      while (!waiting.isEmpty()) {
        selector.select(SelectionKey::cancel, EXIT_CHECK_MILLIS);
        long waitedNanos = System.nanoTime() - startNanos;
        waiting.removeIf(
            connection -> isDelivered(connection, selector) || givesUp(connection, waitedNanos));
      }
    } catch (IOException e) {
      LOG.warn("cannot wait for the last TCP bytes to leave: {}", Sockets.describe(e));
    }
  }

  private static boolean watchDelivery(Connection connection, Selector selector) {
    if (connection.isClosing()) {
      return true;
    }
    try {
      Sockets.writableMeansDelivered(connection.socket());
      connection.socket().register(selector, SelectionKey.OP_WRITE);
      return true;
    } catch (IOException | CancelledKeyException e) {
      return false;
    }
  }

  private static boolean isDelivered(Connection connection, Selector selector) {
    SelectionKey key = connection.socket().keyFor(selector);
    return connection.isClosing() ? connection.isSettled() : key == null || !key.isValid();
  }

  private static boolean givesUp(Connection connection, long waitedNanos) {
    boolean late = waitedNanos >= connection.lingerNanos();
    if (late) {
      LOG.warn(
          "exiting although {} has not taken all that was sent to it; raise {} to wait longer",
          connection.peer(),
          Setting.LINGER);
    }
    return late;
  }
}
