package io.jfabric.transports.tcp;

import io.jfabric.internal.os.FileDescriptors;
import io.jfabric.log.Loggers;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Small chores on non-blocking sockets. */
final class Sockets {
  private static final Logger LOG = Loggers.of(Sockets.class);
  private static final int MOST_PROBES = 4;

  private Sockets() {}

  static StandardProtocolFamily familyOf(InetSocketAddress address) {
    return address.getAddress() instanceof Inet6Address
        ? StandardProtocolFamily.INET6
        : StandardProtocolFamily.INET;
  }

  /** Makes a socket non-blocking, which also keeps an interrupt from closing it. */
  static void prepare(SocketChannel socket) throws IOException {
    socket.configureBlocking(false);
    socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
  }

  /** Has the kernel fail an idle socket whose peer's kernel has not been heard for this long. */
  static void keepAlive(SocketChannel socket, int timeoutSeconds) throws IOException {
    socket.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
    if (socket.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
      int probes = Math.min(MOST_PROBES, timeoutSeconds - 1);
      int intervalSeconds = Math.max(1, timeoutSeconds / (probes + 1));
      socket.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, probes);
      socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, intervalSeconds);
      socket.setOption(
          ExtendedSocketOptions.TCP_KEEPIDLE, timeoutSeconds - probes * intervalSeconds);
    }
  }

  /**
   * Makes a socket count as writable only once the peer's kernel has all but the last packet or two
   * of what was written. Java has no other view of the send queue.
   */
  static void writableMeansDelivered(SocketChannel socket) throws IOException {
    socket.setOption(StandardSocketOptions.SO_SNDBUF, 1);
  }

  static boolean leavesThisHost(SocketChannel socket) {
    InetAddress peer = socket.socket().getInetAddress();
    return !peer.isLoopbackAddress() && !peer.equals(socket.socket().getLocalAddress());
  }

  /** Reads what has arrived, and says whether the message is whole. */
  static boolean fill(SocketChannel socket, ByteBuffer message) throws IOException {
    if (socket.read(message) < 0) {
      throw new EOFException("the peer closed the connection during the handshake");
    }
    return !message.hasRemaining();
  }

  /** Writes a message of the handshake, for which a new socket always has room. */
  static void writeWhole(SocketChannel socket, byte[] message) throws IOException {
    if (socket.write(ByteBuffer.wrap(message)) < message.length) {
      throw new IOException("the kernel has no memory for the handshake");
    }
  }

  static String describe(Exception failure) {
    return FileDescriptors.describe(failure);
  }

  static void close(@Nullable Closeable socket) {
    try {
      if (socket != null) {
        socket.close();
      }
    } catch (IOException e) {
      LOG.debug("closing {} failed", socket, e);
    }
  }
}
