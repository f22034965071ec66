import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.AsyncEndpoint;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Job;
import io.jfabric.Peer;
import io.jfabric.ReceivedMessage;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/**
 * A small RPC server, written with futures. Rank 0 serves, and knows no client in advance. Every
 * other rank has many calls under way at once.
 *
 * <pre>./fabric run -n 3 examples/Rpc.java</pre>
 *
 * <p>A request's tag numbers the call, and the reply carries the same tag, so that matching takes
 * each reply to its future.
 */
public final class Rpc {
  private static final int MAX_BYTES = 1 << 20;
  private static final int CALLS = 100;
  private static final long ANY_TAG = -1;
  private static final long GOODBYE = 0;

  private Rpc() {}

  public static void main(String[] args) throws InterruptedException {
    Job job = Job.current();
    try (Fabric fabric = Fabric.open();
        Domain domain = fabric.openDomain();
        AddressVector peers = domain.openAddressVector();
        Endpoint endpoint = domain.endpoint().addressVector(peers).open()) {
      job.put("address", endpoint.address().toString());
      job.barrier();
      if (job.rank() == 0) {
        int answered =
            serve(endpoint.async(), peers, job.size() - 1, text -> text.toUpperCase(Locale.ROOT));
        System.out.println("answered " + answered + " calls");
      } else {
        makeCalls(endpoint.async(), peers.insert(Address.parse(job.get(0, "address"))), job.rank());
      }
    }
  }

  private static void makeCalls(AsyncEndpoint async, Peer server, int rank) {
    List<CompletableFuture<Void>> calls = new ArrayList<>();
    for (int number = 1; number <= CALLS; number++) {
      String request = "rank " + rank + " call " + number;
      calls.add(call(async, server, number, request).thenAccept(reply -> check(request, reply)));
    }
    calls.forEach(CompletableFuture::join);
    async.sendTagged(MemorySegment.NULL, server, GOODBYE).join();
  }

  private static CompletableFuture<String> call(
      AsyncEndpoint async, Peer server, long number, String request) {
    return async
        .sendTagged(bytesOf(request), server, number)
        .thenCompose(sent -> async.receiveTaggedMessage(server, number, 0, MAX_BYTES))
        .thenApply(Rpc::textOf);
  }

  private static void check(String request, String reply) {
    if (!reply.equals(request.toUpperCase(Locale.ROOT))) {
      throw new IllegalStateException(request + " got the reply " + reply);
    }
  }

  /** Answers until so many clients have left, and waits for none of them to take a reply. */
  private static int serve(
      AsyncEndpoint async, AddressVector peers, int clients, UnaryOperator<String> procedure) {
    int answered = 0;
    for (int left = clients; left > 0; ) {
      ReceivedMessage request = async.receiveTaggedMessage(Peer.ANY, 0, ANY_TAG, MAX_BYTES).join();
      if (request.tag() == GOODBYE) {
        left--;
        continue;
      }
      // Inserting an address again gives the same peer.
      Peer client = peers.insert(request.sender());
      async
          .sendTagged(bytesOf(procedure.apply(textOf(request))), client, request.tag())
          .exceptionally(
              failure -> {
                System.err.println("a client got no reply: " + failure.getMessage());
                return null;
              });
      answered++;
    }
    return answered;
  }

  private static MemorySegment bytesOf(String text) {
    return MemorySegment.ofArray(text.getBytes(UTF_8));
  }

  private static String textOf(ReceivedMessage message) {
    return new String(message.bytes().toArray(JAVA_BYTE), UTF_8);
  }
}
