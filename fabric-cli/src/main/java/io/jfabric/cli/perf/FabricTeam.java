package io.jfabric.cli.perf;

import io.jfabric.Access;
import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.Capability;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.MemoryRegion;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The tests on the fabric API. The job carries addresses, keys and times. */
final class FabricTeam implements Team {
  private final Plan plan;
  private final Job job;
  private final Fabric fabric;
  private final Domain domain;
  private final AddressVector peers;
  private final CompletionQueue queue;
  private final Endpoint endpoint;
  private final Port port;
  private final List<MemoryRegion> regions = new ArrayList<>();
  private int exchanges;

  FabricTeam(Plan plan, Job job) throws InterruptedException {
    this.plan = plan;
    this.job = job;
    Hints.Builder hints =
        Hints.builder()
            .provider(plan.provider())
            .threading(plan.threading())
            .capabilities(Capability.TAGGED);
    if (plan.test().isOneSided() || plan.buffers() == Plan.Buffers.ALLOCATED) {
      hints.capabilities(Capability.RMA, Capability.ATOMIC);
    }
    fabric = Fabric.open(hints.build());
    domain = fabric.openDomain();
    peers = domain.openAddressVector();
    queue = domain.openCompletionQueue();
    endpoint = domain.endpoint().addressVector(peers).completionQueue(queue).open();
    boolean spin = !plan.simulated() && plan.ranks() <= plan.cores();
    port = new Port(endpoint, queue, fabric.info().maxInjectBytes(), spin);
    job.put("address", endpoint.address().toString());
    job.barrier();
  }

  @Override
  public Workload workload(long bytes) throws InterruptedException {
    if (plan.test() == Plan.Test.RING) {
      RingBuffers buffers = new RingBuffers(plan, job, () -> buffer(bytes));
      return new RingExchange(port, peer(buffers.left), peer(buffers.right), buffers);
    }
    Pair pair = Pair.of(job);
    Peer peer = peer(pair.other());
    if (!plan.test().isOneSided()) {
      return new Messages(
          port,
          pair,
          peer,
          plan.test() == Plan.Test.STREAM,
          buffer(bytes),
          buffer(bytes),
          buffer(Long.BYTES));
    }
    if (pair.leads()) {
      long key = Long.parseLong(job.get(pair.other(), publish(0)));
      return new OneSided.Initiator(
          plan.test(), port, pair, peer, key, buffer(bytes), buffer(bytes), buffer(Long.BYTES));
    }
    MemoryRegion region = region(bytes);
    publish(region.key());
    return new OneSided.Target(
        plan.test(), port, pair, region.segment().asSlice(0, bytes), buffer(Long.BYTES));
  }

  @Override
  public long max(long value) throws InterruptedException {
    String key = publish(value);
    long max = value;
    for (int rank = 1; job.rank() == 0 && rank < job.size(); rank++) {
      max = Math.max(max, Long.parseLong(job.get(rank, key)));
    }
    return Long.parseLong(job.get(0, publish(max)));
  }

  @Override
  public void leave() throws InterruptedException {
    job.barrier(domain.progressSet());
    endpoint.close();
    regions.forEach(MemoryRegion::close);
    queue.close();
    peers.close();
    domain.close();
    fabric.close();
  }

  /** Returns the key under which every rank's value can now be read. */
  private String publish(long value) throws InterruptedException {
    String key = "value" + exchanges++;
    job.put(key, Long.toString(value));
    job.barrier(domain.progressSet());
    return key;
  }

  private Peer peer(int rank) {
    return peers.insert(Address.parse(job.get(rank, "address")));
  }

  private MemorySegment buffer(long bytes) {
    return plan.buffers() == Plan.Buffers.ALLOCATED
        ? region(bytes).segment().asSlice(0, bytes)
        : Payload.allocate(plan, bytes);
  }

  private MemoryRegion region(long bytes) {
    long room = Math.max(bytes, 1);
    regions.add(
        plan.buffers() == Plan.Buffers.DOUBLES
            ? domain.register(Payload.allocate(plan, room), Access.values())
            : domain.allocate(room, Access.values()));
    return regions.getLast();
  }
}
