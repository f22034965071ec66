package io.jfabric.transports.shm;

import io.jfabric.log.Loggers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Detects the end of a peer's domain by a connection to its liveness socket, which the system ends
 * with the peer's process and which outlasts the deletion of the peer's files. Until it has
 * connected, it probes those files at every tick. Any thread may call.
 */
final class PeerMonitor {
  /** What is known of the peer's domain. */
  enum State {
    ALIVE,
    ENDED,
    /** Its files were gone before a connection was made, so it has ended or they were deleted. */
    MISSING
  }

  private static final Logger LOG = Loggers.of(PeerMonitor.class);

  private final Path folder;
  private final Selector selector;

  /** A device of this JVM, which is watched without a connection. */
  private final @Nullable ShmDevice local;

  private volatile State state = State.ALIVE;
  private @Nullable SocketChannel connection;
  private boolean closed;

  PeerMonitor(Path folder, Selector selector, @Nullable ShmDevice local) {
    this.folder = folder;
    this.selector = selector;
    this.local = local;
  }

  State state() {
    return state;
  }

  /** Connects if that is still to be done, and brings {@link #state} up to date. */
  synchronized void check() {
    if (closed || state != State.ALIVE) {
      return;
    }
    if (local != null) {
      state = local.isClosed() ? State.ENDED : State.ALIVE;
    } else if (connection != null) {
      readEnd(connection);
    } else {
      connect();
    }
  }

  /** As {@link #check}, but leaves a connection to the watchdog's selector. */
  synchronized void tick() {
    if (connection == null) {
      check();
    }
  }

  private void connect() {
    Path path = folder.resolve(Liveness.SOCKET);
    SocketChannel socket = null;
    try {
      socket = UnixSockets.connect(path);
      socket.register(selector, SelectionKey.OP_READ, (Runnable) this::check);
      connection = socket;
    } catch (IOException e) {
      UnixSockets.closeQuietly(socket);
      LOG.trace("Cannot connect to {}", path, e);
      if (Liveness.isDead(folder)) {
        state = Files.exists(path) ? State.ENDED : State.MISSING;
      }
    }
  }

  private void readEnd(SocketChannel socket) {
    try {
      if (socket.read(ByteBuffer.allocate(1)) >= 0) {
        return;
      }
    } catch (IOException _) {
      // A reset: the peer ended with a request unread.
    }
    state = State.ENDED;
    close();
  }

  /** Ends the peer's sleep without its doorbell, and more slowly. */
  synchronized void wake() {
    try {
      if (local != null) {
        local.wake();
      } else if (connection != null) {
        UnixSockets.send(connection, MonitorServer.WAKE);
      }
    } catch (IOException _) {
      // The peer has ended, which the next check finds.
    }
  }

  synchronized void close() {
    closed = true;
    if (connection != null) {
      UnixSockets.closeQuietly(connection);
      connection = null;
      // A registered socket keeps its descriptor until the next select.
      selector.wakeup();
    }
  }
}
