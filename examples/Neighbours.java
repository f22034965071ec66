import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Job;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.util.StringJoiner;

/**
 * Every rank greets every other, and reports the transport that carried each greeting.
 *
 * <pre>./fabric run -n 4 examples/Neighbours.java</pre>
 */
public final class Neighbours {
  private Neighbours() {}

  public static void main(String[] args) throws InterruptedException {
    Job job = Job.current();
    try (Fabric fabric = Fabric.open();
        Domain domain = fabric.openDomain();
        AddressVector addresses = domain.openAddressVector();
        CompletionQueue queue = domain.openCompletionQueue();
        Endpoint endpoint =
            domain.endpoint().addressVector(addresses).completionQueue(queue).open()) {
      job.put("address", endpoint.address().toString());
      job.barrier();

      StringJoiner report = new StringJoiner(", ", "rank " + job.rank() + " reaches ", "");
      report.setEmptyValue("rank 0 is alone");
      // Every rank takes the pairs in the same order, so no two wait for each other.
      for (int other = 0; other < job.size(); other++) {
        if (other != job.rank()) {
          Peer peer = addresses.insert(Address.parse(job.get(other, "address")));
          greet(endpoint, job.rank(), other, peer);
          report.add(other + " by " + endpoint.transportTo(peer).orElseThrow());
        }
      }
      System.out.println(report);
      // Given the progress set, a barrier keeps answering the ranks that are still busy.
      job.barrier(domain.progressSet());
    }
  }

  private static void greet(Endpoint endpoint, int rank, int other, Peer peer)
      throws InterruptedException {
    MemorySegment mine = MemorySegment.ofArray(new int[] {rank});
    int[] theirs = {-1};
    if (rank < other) {
      endpoint.blocking().sendTagged(mine, peer, rank);
    }
    endpoint.blocking().receiveTagged(MemorySegment.ofArray(theirs), Peer.ANY, other, 0);
    if (rank > other) {
      endpoint.blocking().sendTagged(mine, peer, rank);
    }
    if (theirs[0] != other) {
      throw new IllegalStateException("rank " + other + " called itself " + theirs[0]);
    }
  }
}
