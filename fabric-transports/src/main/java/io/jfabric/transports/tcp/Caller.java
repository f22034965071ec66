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

/** The listener's side of one handshake, on the attendant's thread. */
final class Caller {
  private static final long LEAST_PATIENCE_NANOS = 1_000_000_000;

  private final Switchboard switchboard;
  private final SocketChannel socket;
  private final byte[] challenge = Handshake.challenge();
  private final ByteBuffer received = ByteBuffer.allocate(Handshake.HELLO_BYTES);
  private Attendant.@Nullable Timer deadline;

  Caller(Switchboard switchboard, SocketChannel socket) {
    this.switchboard = switchboard;
    this.socket = socket;
  }

  void challenge() {
    long patienceNanos =
        Math.max(LEAST_PATIENCE_NANOS, switchboard.settings().connectTimeoutNanos());
    // A peer that was merely paused dials again when it finds this connection closed.
    deadline = switchboard.attendant().after(patienceNanos, this::onLate);
    try {
      Sockets.prepare(socket);
      Sockets.writeWhole(socket, challenge);
      switchboard.attendant().watch(socket, SelectionKey.OP_READ, this::onReadable);
    } catch (IOException e) {
      hangUp();
    }
  }

  private void onReadable() {
    try {
      boolean whole = Sockets.fill(socket, received);
      if (received.position() >= Handshake.PREAMBLE_BYTES) {
        Handshake.checkPreamble(received.array());
      }
      if (whole) {
        onHello(Handshake.readHello(received.array(), switchboard.settings().key(), challenge));
      }
    } catch (ProtocolException e) {
      drop(Sockets.describe(e));
    } catch (IOException e) {
      // Peers do this too, when their dials cross or their endpoints close.
      hangUp();
    }
  }

  private void onLate() {
    // This JVM may have been the one that paused, so look once more.
    onReadable();
    if (received.hasRemaining() && socket.isOpen()) {
      drop("it sent no hello in time");
    }
  }

  private void onHello(@Nullable Hello hello) throws IOException {
    if (hello == null) {
      send(new Answer(Verdict.WRONG_KEY, Place.ANY_INCARNATION));
      drop("it does not know this job's key");
    } else {
      switchboard.attendant().cancel(deadline);
      switchboard.attendant().watch(socket, 0, () -> {});
      answerInTurn(hello);
    }
  }

  private void answerInTurn(Hello hello) {
    Optional<Dial> crossing = switchboard.dialThatYieldsTo(hello);
    try {
      if (crossing.isPresent()) {
        crossing.get().afterAnswer(() -> answerInTurn(hello));
      } else {
        answer(hello);
      }
    } catch (IOException e) {
      hangUp();
    }
  }

  private void answer(Hello hello) throws IOException {
    Answer answer = switchboard.admit(hello, socket);
    send(answer);
    if (answer.verdict() != Verdict.ACCEPTED) {
      hangUp();
      return;
    }
    if (hello.purpose() == Purpose.FRAMES) {
      switchboard.connected(socket, hello.address(), hello.incarnation());
    }
    finish();
  }

  private void send(Answer answer) throws IOException {
    Sockets.writeWhole(
        socket, Handshake.write(answer, switchboard.settings().key(), challenge, received.array()));
  }

  void drop(String reason) {
    switchboard.reportStranger(socket.socket().getRemoteSocketAddress(), reason);
    hangUp();
  }

  void hangUp() {
    Sockets.close(socket);
    finish();
  }

  private void finish() {
    switchboard.attendant().cancel(deadline);
    switchboard.forget(this);
  }
}
