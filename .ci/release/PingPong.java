package app;

import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Job;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;

/** Each of two ranks adds 1 to the ball, a hundred times. */
public final class PingPong {
  public static void main(String[] args) throws InterruptedException {
    Job job = Job.current();
    try (Fabric fabric = Fabric.open();
        Domain domain = fabric.openDomain();
        AddressVector peers = domain.openAddressVector();
        Endpoint endpoint = domain.endpoint().addressVector(peers).open()) {
      job.put("address", endpoint.address().toString());
      job.barrier();
      Peer other = peers.insert(Address.parse(job.get(1 - job.rank(), "address")));
      long[] ball = {0};
      for (int stroke = 0; stroke < 200; stroke++) {
        if (stroke % 2 == job.rank()) {
          ball[0]++;
          endpoint.blocking().send(MemorySegment.ofArray(ball), other);
        } else {
          endpoint.blocking().receive(MemorySegment.ofArray(ball), other);
        }
      }
      if (job.rank() == 0) {
        System.out.println(ball[0] + " by " + endpoint.transportTo(other).orElseThrow());
      }
      job.barrier(domain.progressSet());
    }
  }
}
