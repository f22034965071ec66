package io.jfabric.transports.tcp;

import io.jfabric.transports.tcp.Handshake.Answer;
import io.jfabric.transports.tcp.Handshake.Hello;
import io.jfabric.transports.tcp.Handshake.Purpose;
import io.jfabric.transports.tcp.Handshake.Verdict;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The listener's side of one handshake, on the I/O thread. */
final class IncomingHandshake {
  private static final long LEAST_TIMEOUT_NANOS = 1_000_000_000;

  private final ConnectionManager manager;
  private final SocketChannel socket;
  private final byte[] challenge = Handshake.challenge();
  private final ByteBuffer received = ByteBuffer.allocate(Handshake.HELLO_BYTES);
  private TcpIoThread.@Nullable Timer deadline;

  IncomingHandshake(ConnectionManager manager, SocketChannel socket) {
    this.manager = manager;
    this.socket = socket;
  }

  void challenge() {
    long timeoutNanos = Math.max(LEAST_TIMEOUT_NANOS, manager.settings().connectTimeoutNanos());
    // A peer that was merely paused connects again when it finds this connection closed.
    deadline = manager.ioThread().after(timeoutNanos, this::onLate);
    try {
      Sockets.prepare(socket);
      Sockets.writeWhole(socket, challenge);
      manager.ioThread().watch(socket, SelectionKey.OP_READ, this::onReadable);
    } catch (IOException e) {
      disconnect();
    }
  }

  private void onReadable() {
    try {
      boolean whole = Sockets.fill(socket, received);
      if (received.position() >= Handshake.PREAMBLE_BYTES) {
        Handshake.checkPreamble(received.array());
      }
      if (whole) {
        onHello(Handshake.readHello(received.array(), manager.settings().key(), challenge));
      }
    } catch (ProtocolException e) {
      drop(Sockets.describe(e));
    } catch (IOException e) {
      // Peers do this too, when their connects cross or their endpoints close.
      disconnect();
    }
  }

  private void onLate() {
    // This JVM may have been the one that paused, so look once more.
    onReadable();
    if (received.hasRemaining() && socket.isOpen()) {
      drop("the peer sent no hello in time");
    }
  }

  private void onHello(@Nullable Hello hello) throws IOException {
    if (hello == null) {
      send(new Answer(Verdict.WRONG_KEY, TcpAddress.ANY_INCARNATION));
      drop("the peer does not know this job's key");
    } else {
      manager.ioThread().cancel(deadline);
      manager.ioThread().watch(socket, 0, () -> {});
      answerInTurn(hello);
    }
  }

  private void answerInTurn(Hello hello) {
    Optional<Connector> crossing = manager.connectorThatYieldsTo(hello);
    try {
      if (crossing.isPresent()) {
        crossing.get().afterAnswer(() -> answerInTurn(hello));
      } else {
        answer(hello);
      }
    } catch (IOException e) {
      disconnect();
    }
  }

  private void answer(Hello hello) throws IOException {
    Answer answer = manager.admit(hello, socket);
    send(answer);
    if (answer.verdict() != Verdict.ACCEPTED) {
      disconnect();
      return;
    }
    if (hello.purpose() == Purpose.FRAMES) {
      manager.connected(socket, hello.address(), hello.incarnation());
    }
    finish();
  }

  private void send(Answer answer) throws IOException {
    Sockets.writeWhole(
        socket, Handshake.write(answer, manager.settings().key(), challenge, received.array()));
  }

  void drop(String reason) {
    manager.logDropped(socket.socket().getRemoteSocketAddress(), reason);
    disconnect();
  }

  void disconnect() {
    Sockets.close(socket);
    finish();
  }

  private void finish() {
    manager.ioThread().cancel(deadline);
    manager.forget(this);
  }
}
