package io.jfabric.launch.pmi;

import io.jfabric.launch.rank.LauncherConnection;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * A rank's PMI-1 requests, one at a time as the protocol demands, except that they go on while the
 * rank is in a barrier. Thread-safe.
 */
final class PmiClient {
  /**
   * Slurm takes whatever one read of 1,024 bytes gives for one request. No reply tells that it has
   * read this one, so it is that long, and the next cannot arrive in the same read.
   */
  private static final String BARRIER_IN = padded("cmd=barrier_in pad=", 1024 - "\n".length());

  private final LauncherConnection connection;
  private final ByteBuffer input = ByteBuffer.allocate(PmiMessage.MAX_BYTES);
  private final Queue<CompletableFuture<PmiMessage>> replies = new ConcurrentLinkedQueue<>();
  private final Queue<CompletableFuture<PmiMessage>> barriers = new ConcurrentLinkedQueue<>();

  PmiClient(LauncherConnection connection) {
    this.connection = connection;
    connection.start(this::receive);
  }

  PmiMessage call(String request, String replyCommand) {
    return call(request, 1).getFirst().expect(replyCommand);
  }

  /** For a request that is answered by several lines. */
  synchronized List<PmiMessage> call(String request, int lineCount) {
    List<CompletableFuture<PmiMessage>> expected = new ArrayList<>();
    for (int i = 0; i < lineCount; i++) {
      expected.add(connection.newReply());
    }
    replies.addAll(expected);
    tell(request);
    List<PmiMessage> lines = new ArrayList<>();
    for (CompletableFuture<PmiMessage> line : expected) {
      lines.add(connection.await(line, "for its launcher to answer a PMI-1 request"));
    }
    return lines;
  }

  synchronized CompletableFuture<?> enterBarrier() {
    CompletableFuture<PmiMessage> reply = connection.newReply();
    barriers.add(reply);
    tell(BARRIER_IN);
    return reply.thenApply(PmiMessage::expectSuccess);
  }

  /** Sends a request that has no reply, out of turn if need be. */
  void tell(String request) {
    connection.write(PmiMessage.bytesOf(request));
  }

  private void receive() throws IOException {
    PmiMessage message;
    while ((message = PmiMessage.take(input)) == null) {
      connection.readSome(input);
    }
    boolean endsBarrier = "barrier_out".equals(message.find("cmd"));
    CompletableFuture<PmiMessage> reply = (endsBarrier ? barriers : replies).poll();
    if (reply == null) {
      throw message.malformed("the answer to a request");
    }
    reply.complete(message);
  }

  private static String padded(String start, int length) {
    return start + "x".repeat(length - start.length());
  }
}
