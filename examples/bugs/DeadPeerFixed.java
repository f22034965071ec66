import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.Capability;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.time.Duration;

/**
 * Rank 0 names each worker in its receive, which fails if that worker dies.
 *
 * <pre>./fabric sim -n 4 --fault '500us kill 2' examples/bugs/DeadPeerFixed.java</pre>
 */
public final class DeadPeerFixed {
  private DeadPeerFixed() {}

  public static void main(String[] args) throws InterruptedException {
    Job job = Job.current();
    Hints hints =
        Hints.builder().capabilities(Capability.MESSAGE, Capability.DIRECTED_RECEIVE).build();
    try (Fabric fabric = Fabric.open(hints);
        Domain domain = fabric.openDomain();
        AddressVector peers = domain.openAddressVector();
        CompletionQueue queue = domain.openCompletionQueue();
        Endpoint endpoint = domain.endpoint().addressVector(peers).completionQueue(queue).open()) {
      job.put("address", endpoint.address().toString());
      job.barrier();
      MemorySegment answer = MemorySegment.ofArray(new int[] {job.rank()});
      if (job.rank() == 0) {
        for (int worker = 1; worker < job.size(); worker++) {
          Peer peer = peers.insert(Address.parse(job.get(worker, "address")));
          try {
            endpoint.blocking().receive(answer, peer);
          } catch (FabricException e) {
            System.out.println("going on without rank " + worker + ": " + e.code());
          }
        }
      } else {
        job.sleep(Duration.ofMillis(1)); // The work.
        endpoint.blocking().send(answer, peers.insert(Address.parse(job.get(0, "address"))));
      }
      job.barrier(domain.progressSet());
    }
  }
}
