package io.jfabric.transports.shm;

import io.jfabric.log.Loggers;
import java.io.Closeable;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Unix-domain sockets that do not block, so that no interrupt can close them. */
final class UnixSockets {
  private static final Logger LOG = Loggers.of(UnixSockets.class);

  private UnixSockets() {}

  static ServerSocketChannel listen(Path path, int backlog) throws IOException {
    ServerSocketChannel socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      socket.configureBlocking(false);
      return socket.bind(UnixDomainSocketAddress.of(path), backlog);
    } catch (IOException | RuntimeException e) {
      socket.close();
      throw e;
    }
  }

  /** Needs nothing from the listener's process: the connection waits in the backlog. */
  static SocketChannel connect(Path path) throws IOException {
    SocketChannel socket = SocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      socket.configureBlocking(false);
      if (!socket.connect(UnixDomainSocketAddress.of(path)) && !socket.finishConnect()) {
        throw new IOException("the backlog of " + path + " is full");
      }
      return socket;
    } catch (IOException | RuntimeException e) {
      socket.close();
      throw e;
    }
  }

  /** Drops the byte if the socket is full. */
  static void send(SocketChannel socket, byte value) throws IOException {
    socket.write(ByteBuffer.wrap(new byte[] {value}));
  }

  static void closeQuietly(@Nullable Closeable closeable) {
    try {
      if (closeable != null) {
        closeable.close();
      }
    } catch (IOException e) {
      LOG.debug("Cannot close {}", closeable, e);
    }
  }
}
