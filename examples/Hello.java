import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Job;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Rank 0 sends three numbers to rank 1. Run it with {@code ./fabric run -n 2 examples/Hello.java}.
 */
public final class Hello {
  private static final long TAG = 7;

  private Hello() {}

  public static void main(String[] args) throws InterruptedException {
    Job job = Job.current();
    try (Fabric fabric = Fabric.open();
        Domain domain = fabric.openDomain();
        AddressVector peers = domain.openAddressVector();
        Endpoint endpoint = domain.endpoint().addressVector(peers).open()) {
      job.put("address", endpoint.address().toString());
      job.barrier();
      if (job.rank() == 0) {
        Peer bob = peers.insert(Address.parse(job.get(1, "address")));
        endpoint.blocking().sendTagged(MemorySegment.ofArray(new double[] {1, 2, 3}), bob, TAG);
      } else if (job.rank() == 1) {
        double[] values = new double[3];
        endpoint.blocking().receiveTagged(MemorySegment.ofArray(values), Peer.ANY, TAG, 0);
        System.out.println("received " + Arrays.toString(values));
      }
    }
  }
}
