package io.jfabric.transports.shm;

import io.jfabric.internal.os.FileDescriptors;
import io.jfabric.log.Loggers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;

/**
 * Serves the connections to a domain's liveness socket, on the watchdog's thread. It closes one
 * only when the other side has, or when the domain closes: see {@link PeerMonitor}. A request is
 * one byte.
 */
final class MonitorServer {
  /** Ends the domain's sleep, for a peer that cannot ring the doorbell. */
  static final byte WAKE = 1;

  /** Unmaps the closed regions of peers; the same byte is the reply. */
  static final byte UNMAP = 2;

  private static final Logger LOG = Loggers.of(MonitorServer.class);

  private final SelectionKey listenerKey;
  private final Runnable wake;
  private final Set<SocketChannel> connections = new HashSet<>();
  private final ByteBuffer requests = ByteBuffer.allocate(64);
  private boolean warned;

  private MonitorServer(SelectionKey listenerKey, Runnable wake) {
    this.listenerKey = listenerKey;
    this.wake = wake;
  }

  static MonitorServer start(ServerSocketChannel listener, Selector selector, Runnable wake)
      throws IOException {
    MonitorServer server = new MonitorServer(listener.register(selector, 0), wake);
    server.listenerKey.attach((Runnable) () -> server.accept(listener));
    server.resumeAccepting();
    selector.wakeup();
    return server;
  }

  synchronized void resumeAccepting() {
    if (listenerKey.isValid()) {
      listenerKey.interestOps(SelectionKey.OP_ACCEPT);
    }
  }

  private synchronized void accept(ServerSocketChannel listener) {
    if (!listenerKey.isValid()) {
      return;
    }
    try {
      SocketChannel socket = listener.accept();
      if (socket != null) {
        connections.add(socket);
        socket.configureBlocking(false);
        socket.register(
            listenerKey.selector(), SelectionKey.OP_READ, (Runnable) () -> serve(socket));
      }
    } catch (IOException e) {
      // The connection stays in the backlog, where it still shows that this process lives.
      listenerKey.interestOps(0);
      if (!warned) {
        warned = true;
        LOG.warn("shm cannot take a connection, and keeps trying: {}", FileDescriptors.describe(e));
      }
    }
  }

  private synchronized void serve(SocketChannel socket) {
    try {
      int count = socket.read(requests.clear());
      for (int i = 0; i < count; i++) {
        if (requests.get(i) == UNMAP) {
          MappedRegion.unmapClosed();
          UnixSockets.send(socket, UNMAP);
        } else {
          wake.run();
        }
      }
      if (count >= 0) {
        return;
      }
    } catch (IOException _) {
      // A peer's ordinary end. Even a trace would start the logging back end, which takes 80 ms.
    }
    connections.remove(socket);
    UnixSockets.closeQuietly(socket);
  }

  synchronized void close() {
    listenerKey.cancel();
    connections.forEach(UnixSockets::closeQuietly);
    connections.clear();
  }
}
