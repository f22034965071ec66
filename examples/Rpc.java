import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.Completion;
import io.jfabric.CompletionFlag;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Job;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/**
 * A small RPC server. Rank 0 serves from one thread and a completion queue, and knows no client in
 * advance. Every other rank calls it from several threads that block.
 *
 * <pre>./fabric run -n 3 examples/Rpc.java</pre>
 *
 * <p>A request's tag numbers the call, and the reply carries the same tag, so that matching takes
 * each reply to the thread that waits for it.
 */
public final class Rpc {
  private static final int MAX_BYTES = 1024;
  private static final int THREADS = 4;
  private static final int CALLS_PER_THREAD = 25;
  private static final long ANY_TAG = -1;
  private static final long GOODBYE = 0;
  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  private Rpc() {}

  public static void main(String[] args) throws InterruptedException {
    Job job = Job.current();
    try (Fabric fabric = Fabric.open();
        Domain domain = fabric.openDomain();
        AddressVector peers = domain.openAddressVector();
        CompletionQueue queue = domain.openCompletionQueue();
        Endpoint endpoint = domain.endpoint().addressVector(peers).completionQueue(queue).open()) {
      if (job.rank() == 0) {
        job.put("server", endpoint.address().toString());
        job.barrier();
        Server server = new Server(endpoint, peers, queue, text -> text.toUpperCase(Locale.ROOT));
        server.serve(job.size() - 1);
        System.out.println("answered " + server.answered + " calls");
      } else {
        job.barrier();
        Client client = new Client(endpoint, peers.insert(Address.parse(job.get(0, "server"))));
        callFromThreads(job, client);
        client.leave();
      }
    }
  }

  private static void callFromThreads(Job job, Client client) throws InterruptedException {
    AtomicInteger rightReplies = new AtomicInteger();
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < THREADS; i++) {
      String name = "rank " + job.rank() + " thread " + i;
      Runnable calls =
          () -> {
            try {
              for (int call = 0; call < CALLS_PER_THREAD; call++) {
                String request = name + " call " + call;
                if (client.call(request).equals(request.toUpperCase(Locale.ROOT))) {
                  rightReplies.incrementAndGet();
                }
              }
            } catch (InterruptedException e) {
              Thread.currentThread().interrupt();
            }
          };
      // Threads that the job starts replay exactly in the simulator.
      threads.add(job.startThread(name, calls));
    }
    for (Thread thread : threads) {
      job.join(thread);
    }
    if (rightReplies.get() != THREADS * CALLS_PER_THREAD) {
      throw new IllegalStateException("only " + rightReplies + " calls got the right reply");
    }
  }

  /** Any number of threads may call at once. */
  private static final class Client {
    private final Endpoint endpoint;
    private final Peer server;
    private final AtomicLong lastCall = new AtomicLong(GOODBYE);

    Client(Endpoint endpoint, Peer server) {
      this.endpoint = endpoint;
      this.server = server;
    }

    String call(String request) throws InterruptedException {
      long call = lastCall.incrementAndGet();
      endpoint.blocking().sendTagged(MemorySegment.ofArray(request.getBytes(UTF_8)), server, call);
      byte[] reply = new byte[MAX_BYTES];
      Operation receive =
          Operation.create().receive(server).tag(call).buffer(MemorySegment.ofArray(reply));
      Completion entry = endpoint.blocking().perform(receive, Completion.create(), TIMEOUT);
      return new String(reply, 0, (int) entry.length(), UTF_8);
    }

    void leave() throws InterruptedException {
      endpoint.blocking().sendTagged(MemorySegment.ofArray(new byte[0]), server, GOODBYE);
    }
  }

  /** Has a fixed number of slots, each of which receives a request, replies, and starts over. */
  private static final class Server {
    private static final int SLOTS = 8;

    private final Endpoint endpoint;
    private final AddressVector peers;
    private final CompletionQueue queue;
    private final UnaryOperator<String> procedure;
    private final Queue<Slot> unposted = new ArrayDeque<>();
    private int goodbyes;
    private int answered;

    /** The context of its own operations, so that a completion leads back to it. */
    private static final class Slot {
      final byte[] request = new byte[MAX_BYTES];
      final Operation next = Operation.create();
    }

    Server(
        Endpoint endpoint,
        AddressVector peers,
        CompletionQueue queue,
        UnaryOperator<String> procedure) {
      this.endpoint = endpoint;
      this.peers = peers;
      this.queue = queue;
      this.procedure = procedure;
    }

    void serve(int clients) throws InterruptedException {
      List<Slot> slots = new ArrayList<>();
      for (int i = 0; i < SLOTS; i++) {
        slots.add(new Slot());
      }
      slots.forEach(this::receive);
      Completion entry = Completion.create();
      while (goodbyes < clients) {
        // What finds no room stays in line; reading the queue makes some.
        while (!unposted.isEmpty() && endpoint.tryPost(unposted.element().next)) {
          unposted.remove();
        }
        switch (queue.await(entry, TIMEOUT)) {
          case COMPLETED -> advance(entry);
          case ERROR_AVAILABLE -> skip(requireNonNull(queue.readError(entry)));
          case EMPTY -> System.err.println("no request for " + TIMEOUT.toSeconds() + " s");
        }
      }
      slots.forEach(endpoint::cancel);
    }

    private void advance(Completion entry) {
      Slot slot = (Slot) requireNonNull(entry.context());
      if (entry.has(CompletionFlag.SEND)) {
        receive(slot);
      } else if (entry.tag() == GOODBYE) {
        goodbyes++;
        receive(slot);
      } else {
        String reply = procedure.apply(new String(slot.request, 0, (int) entry.length(), UTF_8));
        // Inserting an address again gives the same peer.
        Peer client = peers.insert(requireNonNull(entry.peerAddress()));
        MemorySegment bytes = MemorySegment.ofArray(reply.getBytes(UTF_8));
        slot.next.send(client).tag(entry.tag()).buffer(bytes).context(slot);
        unposted.add(slot);
        answered++;
      }
    }

    /** A request that is too long, or a client that died, costs one call and not the server. */
    private void skip(Completion failure) {
      System.err.println(failure.error() + ": " + failure.errorMessage());
      receive((Slot) requireNonNull(failure.context()));
    }

    private void receive(Slot slot) {
      MemorySegment buffer = MemorySegment.ofArray(slot.request);
      slot.next.receive(Peer.ANY).tag(0).ignore(ANY_TAG).buffer(buffer).context(slot);
      unposted.add(slot);
    }
  }
}
