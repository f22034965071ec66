import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.Capability;
import io.jfabric.Counted;
import io.jfabric.Counter;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A broadcast down a binary tree, and the acknowledgements back up, with no application code
 * between the steps: each rank arms all its operations first, and then only waits. Run it with
 * {@code ./fabric run -n 7 examples/TriggeredBroadcast.java}.
 */
public final class TriggeredBroadcast {
  private static final long DOWN = 1;
  private static final long UP = 2;
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private TriggeredBroadcast() {}

  public static void main(String[] args) throws InterruptedException {
    Job job = Job.current();
    try (Fabric fabric =
            Fabric.open(
                Hints.builder().capabilities(Capability.TAGGED, Capability.TRIGGER).build());
        Domain domain = fabric.openDomain();
        AddressVector peers = domain.openAddressVector();
        Counter received = domain.openCounter();
        Counter sent = domain.openCounter();
        Endpoint endpoint =
            domain
                .endpoint()
                .addressVector(peers)
                .counter(received, Counted.RECEIVE)
                .counter(sent, Counted.SEND)
                .open()) {
      job.put("address", endpoint.address().toString());
      job.barrier();
      IntFunction<Peer> peerOf = rank -> peers.insert(Address.parse(job.get(rank, "address")));
      int rank = job.rank();
      int[] children =
          IntStream.of(2 * rank + 1, 2 * rank + 2).filter(child -> child < job.size()).toArray();
      int parents = rank == 0 ? 0 : 1;
      long[] values = rank == 0 ? new long[] {3, 1, 4} : new long[3];
      MemorySegment buffer = MemorySegment.ofArray(values);

      // A child answers only after it has the values, so the parent's message is always counted
      // first.
      Operation operation = Operation.create();
      for (int child : children) {
        post(
            endpoint,
            operation.send(peerOf.apply(child)).tag(DOWN).buffer(buffer).after(received, parents));
        post(endpoint, operation.receive(Peer.ANY).tag(UP));
      }
      if (rank > 0) {
        post(
            endpoint,
            operation
                .send(peerOf.apply((rank - 1) / 2))
                .tag(UP)
                .after(received, 1L + children.length));
        post(endpoint, operation.receive(Peer.ANY).tag(DOWN).buffer(buffer));
      }

      await(received, parents + children.length);
      await(sent, parents + children.length);
      if (!Arrays.equals(values, new long[] {3, 1, 4})) {
        throw new IllegalStateException("rank " + rank + " got " + Arrays.toString(values));
      }
      if (rank == 0) {
        System.out.println("all " + job.size() + " ranks have " + Arrays.toString(values));
      }
    }
  }

  private static void post(Endpoint endpoint, Operation operation) throws InterruptedException {
    if (!endpoint.blocking().post(operation, PATIENCE)) {
      throw new IllegalStateException("no room to post: " + endpoint.describePending());
    }
  }

  private static void await(Counter counter, int operations) throws InterruptedException {
    Counter.Result result = counter.await(operations, PATIENCE);
    if (result != Counter.Result.REACHED) {
      throw new IllegalStateException(counter + ": " + result);
    }
  }
}
