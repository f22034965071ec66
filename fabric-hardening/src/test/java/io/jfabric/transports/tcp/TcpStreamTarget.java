package io.jfabric.transports.tcp;

import io.jfabric.Address;
import io.jfabric.hardening.Choices;
import io.jfabric.hardening.LiveEndpoint;
import io.jfabric.hardening.Scratch;
import io.jfabric.hardening.Target;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Any bytes on a loopback connection to a live {@code tcp} or {@code auto} endpoint, in place of
 * the hello or after it. The addresses in its hellos have port 0, which nobody can connect.
 */
public final class TcpStreamTarget implements Target {
  private static final JobKey KEY = new JobKey(LiveEndpoint.KEY.getBytes(StandardCharsets.UTF_8));
  private static final List<String> ENDINGS =
      List.of("", "+mark+0123456789abcdef.1", "+mark+junk", "+mark", "+mark+");
  private static final long ARRIVAL_NANOS = 20_000_000;

  private final Scratch scratch = new Scratch();
  private final List<LiveEndpoint> endpoints =
      List.of(
          new LiveEndpoint("tcp", scratch.folder()), new LiveEndpoint("auto", scratch.folder()));
  private long incarnation;

  public TcpStreamTarget() throws IOException {}

  @Override
  public void accept(byte[] input) throws IOException {
    Choices choices = new Choices(input);
    LiveEndpoint live = choices.of(endpoints);
    Address own = live.endpoint.address();
    int form = choices.below(ENDINGS.size() + 2);
    int cut = choices.below(256);
    byte[] stream = choices.rest();
    // Lets a frame name the region, whose key is random.
    ByteBuffer words = ByteBuffer.wrap(stream).order(ByteOrder.LITTLE_ENDIAN);
    for (int at = 0; at + Long.BYTES <= stream.length; at++) {
      if (words.getLong(at) == 'K') {
        words.putLong(at, live.regionKey());
      }
    }
    try (Socket socket = call(own)) {
      if (form < ENDINGS.size()) {
        String place = new TcpAddress("127.0.0.1", 0, ++incarnation) + ENDINGS.get(form);
        greet(socket, Address.parse(own.provider() + "://" + place), incarnation, live);
      } else if (form == ENDINGS.size()) {
        greet(socket, own, ++incarnation, live);
      }
      int first = Math.min(cut, stream.length);
      socket.getOutputStream().write(stream, 0, first);
      live.poll();
      socket.getOutputStream().write(stream, first, stream.length - first);
      live.assertStillServes();
    } catch (SocketException dropped) {
      // That is the endpoint's right.
    }
    live.clear();
    live.assertStillServes();
  }

  static Socket call(Address own) throws IOException {
    Socket socket = new Socket(InetAddress.ofLiteral("127.0.0.1"), TcpAddress.of(own).port());
    socket.setSoTimeout(20_000);
    socket.setTcpNoDelay(true);
    // A reset leaves no port waiting, of which a long run would use up the host's.
    socket.setSoLinger(true, 0);
    return socket;
  }

  static void greet(Socket socket, Address name, long incarnation, LiveEndpoint live)
      throws IOException {
    byte[] challenge = socket.getInputStream().readNBytes(Handshake.CHALLENGE_BYTES);
    var hello =
        new Handshake.Hello(
            Handshake.Purpose.FRAMES, incarnation, TcpAddress.ANY_INCARNATION, name);
    socket.getOutputStream().write(Handshake.write(hello, KEY, challenge));
    var _ = socket.getInputStream().readNBytes(Handshake.ANSWER_BYTES);
    long startNanos = System.nanoTime();
    while (live.poll() == 0 && System.nanoTime() - startNanos < ARRIVAL_NANOS) {
      LockSupport.parkNanos(20_000);
    }
  }

  @Override
  public void close() throws IOException {
    endpoints.forEach(LiveEndpoint::close);
    scratch.close();
  }
}
