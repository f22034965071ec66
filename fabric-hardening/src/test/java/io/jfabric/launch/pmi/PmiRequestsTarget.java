package io.jfabric.launch.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.hardening.Parsing;
import io.jfabric.hardening.Scratch;
import io.jfabric.hardening.Target;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Any bytes from rank 0 to our launcher, which must see it leave and go on answering rank 1. */
public final class PmiRequestsTarget implements Target, PmiServer.Listener {
  /** What a socket takes without a reader. */
  private static final int MOST_BYTES = 16 << 10;

  final List<String> failures = new CopyOnWriteArrayList<>();

  private final Scratch scratch = new Scratch();
  private final Path socketFile = scratch.folder().resolve("pmi");
  private CountDownLatch left;

  public PmiRequestsTarget() throws IOException {}

  @Override
  public void accept(byte[] input) throws IOException, InterruptedException {
    failures.clear();
    left = new CountDownLatch(1);
    Files.deleteIfExists(socketFile);
    try (var _ = new PmiServer(socketFile, 2, this)) {
      byte[] requests = Arrays.copyOf(input, Math.min(input.length, MOST_BYTES));
      talk("cmd=initack pmiid=0\n" + new String(requests, StandardCharsets.ISO_8859_1));
      assertThat(left.await(20, TimeUnit.SECONDS)).as("the launcher saw the rank leave").isTrue();
      assertThat(talk("cmd=initack pmiid=1\ncmd=put key=k value=v\ncmd=get key=k\n"))
          .endsWith("cmd=get_result value=v\n");
      talk(new String(requests, StandardCharsets.ISO_8859_1));
      failures.forEach(Parsing::assertClear);
    }
  }

  private String talk(String requests) throws IOException {
    try (SocketChannel socket = SocketChannel.open(UnixDomainSocketAddress.of(socketFile))) {
      try {
        socket.write(StandardCharsets.ISO_8859_1.encode(requests));
        socket.shutdownOutput();
        return new String(
            Channels.newInputStream(socket).readAllBytes(), StandardCharsets.ISO_8859_1);
      } catch (IOException hungUp) {
        return "";
      }
    }
  }

  @Override
  public void allConnected() {}

  @Override
  public void leaving(int rank) {
    if (rank == 0) {
      left.countDown();
    }
  }

  @Override
  public void failed(int rank, String what) {
    failures.add(what);
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }
}
