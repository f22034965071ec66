package io.jfabric.launch.pmix;

import io.jfabric.hardening.Parsing;
import io.jfabric.hardening.Scratch;
import io.jfabric.hardening.Target;
import io.jfabric.launch.rank.LauncherConnection;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Function;

/**
 * A PMIx server on a socket of the test's. The input is its answers, each after a two-byte length.
 * The first answers the handshake, and the others get a header. What is left over is sent as it is.
 */
public final class PmixRepliesTarget implements Target {
  private final Scratch scratch = new Scratch();
  private final ServerSocketChannel server =
      ServerSocketChannel.open(StandardProtocolFamily.UNIX)
          .bind(UnixDomainSocketAddress.of(scratch.folder().resolve("pmix")));

  public PmixRepliesTarget() throws IOException {}

  @Override
  public void accept(byte[] input) throws Exception {
    var _ = Parsing.attempt(() -> withServer(input, pmix -> pmix.find(0, "key")));
  }

  /** The server hangs up when it has no more to say. */
  <T> T withServer(byte[] answers, Function<Pmix, T> rank)
      throws IOException, InterruptedException {
    try (SocketChannel socket = SocketChannel.open(server.getLocalAddress())) {
      SocketChannel far = server.accept();
      Thread launcher =
          Thread.ofPlatform().daemon().start(() -> answer(far, ByteBuffer.wrap(answers)));
      var connection = new LauncherConnection(socket, 1, Duration.ZERO);
      try {
        return rank.apply(new Pmix(connection, "job", 1, false));
      } finally {
        connection.prepareForExit();
        socket.shutdownOutput();
        launcher.join();
      }
    }
  }

  private static void answer(SocketChannel socket, ByteBuffer answers) {
    try (socket) {
      var requests = new DataInputStream(Channels.newInputStream(socket));
      byte[] header = new byte[16];
      for (boolean first = true; ; first = false) {
        requests.readFully(header);
        ByteBuffer fields =
            ByteBuffer.wrap(header).order(first ? ByteOrder.nativeOrder() : ByteOrder.BIG_ENDIAN);
        requests.skipNBytes(fields.getInt(8));
        int length = answers.remaining() < 2 ? Integer.MAX_VALUE : answers.getChar();
        if (length > answers.remaining()) {
          socket.write(answers);
          return;
        }
        byte[] body = new byte[length];
        answers.get(body);
        Packer frame =
            new Packer().int32(0).int32(fields.getInt(4)).int32(length).int32(0).raw(body);
        socket.write(ByteBuffer.wrap(first ? Arrays.copyOf(body, 8) : frame.toBytes()));
      }
    } catch (IOException _) {
      // The rank has given up.
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    scratch.close();
  }
}
