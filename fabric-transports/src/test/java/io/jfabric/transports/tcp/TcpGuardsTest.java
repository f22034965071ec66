package io.jfabric.transports.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.Hints;
import io.jfabric.Setting;
import io.jfabric.transports.Contact;
import io.jfabric.transports.Station;
import io.jfabric.transports.Stations;
import io.jfabric.transports.Stations.Pair;
import io.jfabric.transports.tcp.Handshake.Hello;
import io.jfabric.transports.tcp.Handshake.Purpose;
import io.jfabric.transports.tcp.Handshake.Verdict;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad input from plain sockets on loopback: it costs that connection, and the job goes on. */
class TcpGuardsTest {
  private static final String SECRET = "the job's secret";
  private static final JobKey KEY = new JobKey(SECRET.getBytes(StandardCharsets.UTF_8));
  private static final Hello HELLO =
      new Hello(
          Purpose.FRAMES,
          1,
          TcpAddress.ANY_INCARNATION,
          Address.parse("tcp://127.0.0.1:0/0000000000000001"));

  @RegisterExtension final Stations stations = new Stations(new TcpProvider());

  private Pair job;

  @BeforeEach
  void startJob() {
    job = stations.connect(stations.open(keyed(SECRET)), stations.open(keyed(SECRET)));
  }

  @AfterEach
  void jobGoesOn() {
    stations.send(job.toBob(), 8);
    stations.until(() -> job.toAlice().received.size() == 2);
    stations.connect(stations.open(keyed(SECRET)), job.bob()).toAlice().assertReceivedInOrder(1);
  }

  private static Hints.Builder keyed(String secret) {
    return Hints.builder()
        .set(Setting.AUTH_KEY, secret)
        .set(Setting.CONNECT_TIMEOUT, Duration.ofSeconds(1));
  }

  private Socket call() throws IOException {
    Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), TcpAddress.of(job.bob().address()).port());
    socket.setSoTimeout(30_000);
    return socket;
  }

  private static byte[] challengeOn(Socket socket) throws IOException {
    return socket.getInputStream().readNBytes(Handshake.CHALLENGE_BYTES);
  }

  private static Verdict greet(Socket socket, byte[] challenge, byte[] hello) throws IOException {
    socket.getOutputStream().write(hello);
    byte[] answer = socket.getInputStream().readNBytes(Handshake.ANSWER_BYTES);
    return Handshake.readAnswer(answer, KEY, challenge, hello).verdict();
  }

  private Socket join() throws IOException {
    Socket socket = call();
    byte[] challenge = challengeOn(socket);
    assertThat(greet(socket, challenge, Handshake.write(HELLO, KEY, challenge)))
        .isEqualTo(Verdict.ACCEPTED);
    stations.until(() -> job.bob().accepted.size() == 2);
    return socket;
  }

  private void assertDropped(Socket socket) throws IOException {
    try {
      assertThat(socket.getInputStream().readAllBytes())
          .hasSizeLessThanOrEqualTo(Handshake.CHALLENGE_BYTES + Handshake.ANSWER_BYTES);
    } catch (SocketException reset) {
      // That is how a socket with unread input closes.
    }
    job.bob().poll();
    assertThat(job.bob().accepted).hasSize(1);
  }

  @Test
  void junkIsDropped() throws IOException {
    SplittableRandom random = new SplittableRandom(5);
    for (int i = 0; i < 50; i++) {
      byte[] junk = new byte[Handshake.HELLO_BYTES + random.nextInt(2000)];
      random.nextBytes(junk);
      System.arraycopy(Handshake.challenge(), 0, junk, 0, i % (Handshake.PREAMBLE_BYTES + 2));
      try (Socket socket = call()) {
        socket.getOutputStream().write(junk);
        assertDropped(socket);
      }
    }
  }

  @Test
  void silenceAndHalfAHelloAreDroppedAtTheDeadline() throws IOException {
    try (Socket silent = call();
        Socket half = call()) {
      half.getOutputStream().write(Handshake.write(HELLO, KEY, challengeOn(half)), 0, 100);
      assertDropped(silent);
      assertDropped(half);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"another job's secret", ""})
  void anotherKeyIsRefusedInBothDirections(String other) {
    Station stranger = stations.open(keyed(other));
    Contact in = stranger.connect(job.bob().address());
    Contact out = job.bob().connect(stranger.address());
    stations.until(() -> in.isDown() && out.isDown());
    assertThat(List.of(in.downCode, out.downCode)).containsOnly(ErrorCode.EACCES);
    assertThat(in.downReason).contains("FABRIC_AUTH_KEY").doesNotContain("secret");
    assertThat(stranger.accepted).isEmpty();
    assertThat(job.bob().accepted).hasSize(1);
  }

  @Test
  void helloAnswersOnlyItsOwnChallenge() throws IOException {
    try (Socket first = call();
        Socket second = call()) {
      byte[] hello = Handshake.write(HELLO, KEY, challengeOn(first));
      assertThat(greet(second, challengeOn(second), hello)).isEqualTo(Verdict.WRONG_KEY);
      assertDropped(second);
    }
  }

  @ParameterizedTest
  @CsvSource({"1,2147483647", "1,-1", "1,65537", "9,0", "-1,8", "0,0", "0,1048577"})
  void malformedRecordCostsItsLink(int headerWords, int bytes) throws IOException {
    try (Socket socket = join()) {
      ByteBuffer record = ByteBuffer.allocate(16).order(ByteOrder.LITTLE_ENDIAN);
      socket.getOutputStream().write(record.putInt(bytes).putInt(headerWords).array());
      Contact contact = job.bob().accepted.getLast();
      stations.until(contact::isDown);
      assertThat(contact.downCode).isEqualTo(ErrorCode.EPROTO);
      assertThat(contact.received).isEmpty();
    }
  }

  @Test
  void recordsHaveThisLayoutAndMayArriveAByteAtATime() throws IOException {
    byte[] frameThenPiece =
        HexFormat.of()
            .parseHex(
                "00000000"
                    + "01000000"
                    + "0000000000000000"
                    + "0200000000000000"
                    + "0700000000000000"
                    + "00".repeat(48)
                    + "abcd");
    try (Socket socket = join()) {
      socket.setTcpNoDelay(true);
      Contact contact = job.bob().accepted.getLast();
      contact.bulkTarget = MemorySegment.ofArray(new byte[2]);
      for (byte one : frameThenPiece) {
        socket.getOutputStream().write(one);
        stations.until(() -> job.bob().poll() > 0, new Station[0]);
      }
      stations.until(() -> contact.bulkBytes == 2);
      contact.assertReceivedInOrder(1);
      assertThat(contact.bulkTarget.toArray(JAVA_BYTE)).containsExactly(0xab, 0xcd);

      contact.send(0, true);
      contact.link.bulkLane().push(7, contact.bulkTarget, 0, 2);
      job.bob().poll();
      assertThat(socket.getInputStream().readNBytes(frameThenPiece.length))
          .isEqualTo(frameThenPiece);
    }
  }

  @ParameterizedTest
  @CsvSource({"220 ready for mail,not a jfabric endpoint", "jfabricA,version 65"})
  void listenerOfAnotherKindIsNamed(String greeting, String reason) throws IOException {
    try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Contact contact =
          job.alice().connect(Address.parse("tcp://127.0.0.1:" + other.getLocalPort()));
      try (Socket socket = other.accept()) {
        socket.getOutputStream().write(greeting.getBytes(StandardCharsets.US_ASCII));
        stations.until(contact::isDown);
      }
      assertThat(contact.downCode).isEqualTo(ErrorCode.EPROTO);
      assertThat(contact.downReason).contains(reason);
    }
  }

  @Test
  void listenerThatAcceptsWithoutTheKeyGetsNoFrame() throws IOException {
    try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Contact contact =
          job.alice().connect(Address.parse("tcp://127.0.0.1:" + other.getLocalPort()));
      try (Socket socket = other.accept()) {
        byte[] challenge = Handshake.challenge();
        socket.getOutputStream().write(challenge);
        byte[] hello = socket.getInputStream().readNBytes(Handshake.HELLO_BYTES);
        var yes = new Handshake.Answer(Verdict.ACCEPTED, 1);
        socket
            .getOutputStream()
            .write(Handshake.write(yes, new JobKey(new byte[0]), challenge, hello));
        stations.until(contact::isDown);
      }
      assertThat(contact.downCode).isEqualTo(ErrorCode.EACCES);
      assertThat(contact.link.isReady()).isFalse();
    }
  }
}
