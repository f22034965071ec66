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
 * A connection whose handshake is over, as the attendant sees it. The attendant rings its {@link
 * Watcher} when a silent line has news, so that polls need not look.
 *
 * <p>The kernel sends keep-alive probes only on an idle socket, and would retransmit to a vanished
 * host for a quarter of an hour. So a line to another host has a sentinel: a second connection that
 * is always idle. Its probes are answered by the peer's kernel, however long the peer's JVM pauses.
 */
final class Line {
  /** The link that uses the line. Called on the attendant's thread. */
  interface Watcher {
    void onReadable(Line line);

    void onHostLost(Line line, String reason);
  }

  private final Attendant attendant;
  private final TcpSettings settings;
  private final SocketChannel socket;
  private final Address peer;
  private final long peerIncarnation;
  private final Watcher watcher;
  private final SelectionKey key;
  private @Nullable SocketChannel sentinel;
  private @Nullable Dial sentinelDial;
  private volatile @Nullable Farewell farewell;
  private boolean hostLost;
  private volatile boolean settled;

  Line(
      Attendant attendant,
      TcpSettings settings,
      SocketChannel socket,
      Address peer,
      long peerIncarnation,
      Watcher watcher)
      throws IOException {
    this.attendant = attendant;
    this.settings = settings;
    this.socket = socket;
    this.peer = peer;
    this.peerIncarnation = peerIncarnation;
    this.watcher = watcher;
    // Only a backstop: the sentinel should speak first, since it can say what happened.
    Sockets.keepAlive(socket, 2 * settings.hostTimeoutSeconds());
    key = attendant.watch(socket, 0, this::onReady);
    attendant.lines().add(this);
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

  /** Whether the end of this process would lose nothing on this line. Any thread may ask. */
  boolean isSettled() {
    return settled;
  }

  /** Whether the attendant is seeing the last bytes off. Any thread may ask. */
  boolean isClosing() {
    return farewell != null;
  }

  /** Rings the watcher once, as soon as there is something to read. */
  void watchOnce() {
    if (farewell == null && key.isValid()) {
      key.interestOps(SelectionKey.OP_READ);
    }
  }

  private void onReady() {
    if (farewell == null) {
      key.interestOps(0);
      watcher.onReadable(this);
    } else {
      continueFarewell(farewell);
    }
  }

  void dialSentinel(Switchboard switchboard) {
    sentinelDial = new Dial(switchboard, peer, this, this::onSentinelDialFailed);
    sentinelDial.start();
  }

  private void onSentinelDialFailed(ErrorCode code, String reason) {
    // Anything else comes from a live host, and the line itself will show what became of the peer.
    if (code == ErrorCode.ETIMEDOUT || code == ErrorCode.EHOSTUNREACH) {
      loseHost("a second connection to it failed");
    }
  }

  void guardWith(SocketChannel idle) throws IOException {
    if (sentinel != null) {
      idle.close();
      return;
    }
    Sockets.keepAlive(idle, settings.hostTimeoutSeconds());
    attendant.watch(idle, SelectionKey.OP_READ, () -> onSentinelEnded(idle));
    sentinel = idle;
  }

  private void onSentinelEnded(SocketChannel idle) {
    try {
      // An orderly end is no news: the line itself tells of it, after its last frame.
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
    if (farewell != null) {
      close();
    } else {
      watcher.onHostLost(
          this,
          "its host has stopped answering ("
              + detail
              + "); "
              + Setting.TCP_HOST_TIMEOUT
              + " allows "
              + settings.hostTimeoutSeconds()
              + " s of silence");
    }
  }

  /** Closes the line once the peer has these bytes and all before them. */
  void closeAfter(ByteBuffer unsent) {
    farewell = new Farewell(socket, unsent);
    if (hostLost) {
      close();
    } else {
      continueFarewell(farewell);
    }
  }

  private void continueFarewell(Farewell ongoing) {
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
    Sockets.close(sentinel);
    if (sentinelDial != null) {
      sentinelDial.cancel();
    }
    attendant.lines().remove(this);
  }
}
