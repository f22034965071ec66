package io.jfabric.launch.rank;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.hardening.Parsing;
import io.jfabric.hardening.Scratch;
import io.jfabric.hardening.Target;
import io.jfabric.launch.pmi.Pmi;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Iterator;
import java.util.function.Function;

/**
 * A launcher that answers a rank with the input's lines, on a socket of the test's. A line that
 * starts with {@code cmd} is a whole reply, and any other is a value.
 */
public final class PmiRepliesTarget implements Target {
  private final Scratch scratch = new Scratch();
  private final ServerSocketChannel server =
      ServerSocketChannel.open(StandardProtocolFamily.UNIX)
          .bind(UnixDomainSocketAddress.of(scratch.folder().resolve("pmi")));

  public PmiRepliesTarget() throws IOException {}

  @Override
  public void accept(byte[] input) throws Exception {
    Iterator<String> replies =
        new String(input, StandardCharsets.ISO_8859_1)
            .lines()
            .map(line -> line.startsWith("cmd") ? line : "cmd=get_result value=" + line)
            .iterator();
    var _ = Parsing.attempt(() -> withLauncher(replies, PmiRepliesTarget::useJob));
  }

  private static Object useJob(ProcessManager manager) {
    assertThat(Hosts.neighbours(manager).ranks()).contains(1).allMatch(rank -> rank < 4);
    return new Exchange(manager).find(0, "key", 3);
  }

  /** The launcher hangs up when it has no more to say. */
  <T> T withLauncher(Iterator<String> replies, Function<ProcessManager, T> rank)
      throws IOException, InterruptedException {
    try (SocketChannel socket = SocketChannel.open(server.getLocalAddress())) {
      SocketChannel far = server.accept();
      Thread launcher = Thread.ofPlatform().daemon().start(() -> answer(far, replies));
      var connection = new LauncherConnection(socket, 1, Duration.ZERO);
      try {
        return rank.apply(Pmi.initialized(connection, 1, 4));
      } finally {
        connection.prepareForExit();
        socket.shutdownOutput();
        launcher.join();
      }
    }
  }

  private static void answer(SocketChannel socket, Iterator<String> replies) {
    try (socket) {
      ByteBuffer request = ByteBuffer.allocate(1 << 14);
      while (socket.read(request.clear()) > 0 && replies.hasNext()) {
        socket.write(StandardCharsets.ISO_8859_1.encode(replies.next() + "\n"));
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
