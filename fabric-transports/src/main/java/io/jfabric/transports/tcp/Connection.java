package io.jfabric.transports.tcp;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.Setting;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * A connection whose handshake is over, as the I/O thread sees it. That thread calls its {@link
 * Watcher} when an idle connection has input, so that polls need not look.
 *
 * <p>The kernel sends keep-alive probes only on an idle socket, and would retransmit to a vanished
 * host for a quarter of an hour. So a peer on another host gets a second, keep-alive connection,
 * which is always idle. Its probes are answered by the peer's kernel, however long the peer's JVM
 * pauses.
 */
final class Connection {
  /** The link that uses the connection. Called on the I/O thread. */
  interface Watcher {
    void onReadable(Connection connection);

    void onHostLost(Connection connection, String reason);
  }

  private final TcpIoThread ioThread;
  private final TcpSettings settings;
  private final SocketChannel socket;
  private final Address peer;
  private final long peerIncarnation;
  private final Watcher watcher;
  private final SelectionKey key;
  private @Nullable SocketChannel keepAliveSocket;
  private @Nullable Connector keepAliveConnector;
  private volatile @Nullable GracefulClose gracefulClose;
  private boolean hostLost;
  private volatile boolean settled;

  Connection(
      TcpIoThread ioThread,
      TcpSettings settings,
      SocketChannel socket,
      Address peer,
      long peerIncarnation,
      Watcher watcher)
      throws IOException {
    this.ioThread = ioThread;
    this.settings = settings;
    this.socket = socket;
    this.peer = peer;
    this.peerIncarnation = peerIncarnation;
    this.watcher = watcher;
    // Only a backstop: the keep-alive connection should fail first, since its error names the
    // cause.
    Sockets.keepAlive(socket, 2 * settings.hostTimeoutSeconds());
    key = ioThread.watch(socket, 0, this::onReady);
    ioThread.connections().add(this);
  }

  SocketChannel socket() {
    return socket;
  }

  Address peer() {
    return peer;
  }

  long peerIncarnation() {
    return peerIncarnation;
  }

  long lingerNanos() {
    return settings.lingerNanos();
  }

  /** Whether the end of this process would lose nothing on this connection. Any thread may ask. */
  boolean isSettled() {
    return settled;
  }

  /** Whether the I/O thread is delivering the last bytes. Any thread may ask. */
  boolean isClosing() {
    return gracefulClose != null;
  }

  /** Calls the watcher once, as soon as there is something to read. */
  void watchOnce() {
    if (gracefulClose == null && key.isValid()) {
      key.interestOps(SelectionKey.OP_READ);
    }
  }

  private void onReady() {
    if (gracefulClose == null) {
      key.interestOps(0);
      watcher.onReadable(this);
    } else {
      continueClose(gracefulClose);
    }
  }

  void connectKeepAlive(ConnectionManager manager) {
    keepAliveConnector = new Connector(manager, peer, this, this::onKeepAliveConnectFailed);
    keepAliveConnector.start();
  }

  private void onKeepAliveConnectFailed(ErrorCode code, String reason) {
    // Anything else comes from a live host, and the main connection will show what became of the
    // peer.
    if (code == ErrorCode.ETIMEDOUT || code == ErrorCode.EHOSTUNREACH) {
      loseHost("a second connection to the peer failed");
    }
  }

  void monitorWith(SocketChannel idle) throws IOException {
    if (keepAliveSocket != null) {
      idle.close();
      return;
    }
    Sockets.keepAlive(idle, settings.hostTimeoutSeconds());
    ioThread.watch(idle, SelectionKey.OP_READ, () -> onKeepAliveEnded(idle));
    keepAliveSocket = idle;
  }

  private void onKeepAliveEnded(SocketChannel idle) {
    try {
      // An orderly end needs no report: the main connection shows it, after its last frame.
      if (idle.read(ByteBuffer.allocate(1)) == 0) {
        return;
      }
    } catch (IOException e) {
      loseHost(Sockets.describe(e));
    }
    Sockets.close(idle);
  }

  private void loseHost(String detail) {
    hostLost = true;
    if (gracefulClose != null) {
      close();
    } else {
      watcher.onHostLost(
          this,
          "the peer's host has stopped answering ("
              + detail
              + "); "
              + Setting.TCP_HOST_TIMEOUT
              + " allows "
              + settings.hostTimeoutSeconds()
              + " s of silence");
    }
  }

  /** Closes the connection once the peer has these bytes and all before them. */
  void closeAfter(ByteBuffer unsent) {
    gracefulClose = new GracefulClose(socket, unsent);
    if (hostLost) {
      close();
    } else {
      continueClose(gracefulClose);
    }
  }

  private void continueClose(GracefulClose ongoing) {
    int awaited = ongoing.advance((key.readyOps() & SelectionKey.OP_WRITE) != 0);
    if (awaited == 0) {
      close();
    } else {
      settled = awaited == SelectionKey.OP_READ;
      key.interestOps(awaited);
    }
  }

  void close() {
    settled = true;
    Sockets.close(socket);
    Sockets.close(keepAliveSocket);
    if (keepAliveConnector != null) {
      keepAliveConnector.cancel();
    }
    ioThread.connections().remove(this);
  }
}
