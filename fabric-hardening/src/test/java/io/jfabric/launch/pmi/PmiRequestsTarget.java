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
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Any bytes from rank 0 to our launcher, which must see it leave and go on answering rank 1. */
public final class PmiRequestsTarget implements Target, RankEvents {
  /** What a socket takes without a reader. */
  private static final int MOST_BYTES = 16 << 10;

  private final Scratch scratch = new Scratch();
  private final Path socketFile = scratch.folder().resolve("pmi");
  private CountDownLatch left;
  private Outcome outcome;
  private PmiServer server;
  private volatile PmiListener listener;

  public PmiRequestsTarget() throws IOException {}

  @Override
  public void accept(byte[] input) throws IOException, InterruptedException {
    outcome = new Outcome(2);
    server = new PmiServer(2, (rank, lines) -> listener.reply(rank, lines), outcome);
    left = new CountDownLatch(1);
    Files.deleteIfExists(socketFile);
    listener = new PmiListener(socketFile, List.of(0, 1), this, () -> {});
    try {
      byte[] requests = Arrays.copyOf(input, Math.min(input.length, MOST_BYTES));
      talk("cmd=initack pmiid=0\n" + new String(requests, StandardCharsets.ISO_8859_1));
      assertThat(left.await(20, TimeUnit.SECONDS)).as("the launcher saw the rank leave").isTrue();
      assertThat(talk("cmd=initack pmiid=1\ncmd=put key=k value=v\ncmd=get key=k\n"))
          .endsWith("cmd=get_result value=v\n");
      talk(new String(requests, StandardCharsets.ISO_8859_1));
      failures().forEach(Parsing::assertClear);
    } finally {
      listener.close();
    }
  }

  public List<String> failures() {
    return outcome.firstCause().map(Failure::summary).stream().toList();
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
  public void requested(int rank, String line) {
    server.requested(rank, line);
  }

  @Override
  public void exited(int rank, int status) {
    server.exited(rank, status);
  }

  @Override
  public void disconnected(int rank) {
    if (rank == 0) {
      left.countDown();
    }
  }

  @Override
  public void failed(int rank, String what) {
    server.failed(rank, what);
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }
}
