import static io.jfabric.Access.REMOTE_READ;
import static io.jfabric.Access.REMOTE_WRITE;

import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.BlockingEndpoint;
import io.jfabric.Capability;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.MemoryRegion;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;

/**
 * An array of longs in a partitioned global address space: each rank holds one block, and any rank
 * reads, writes and adds to any element with no call by its owner.
 *
 * <pre>./fabric run -n 4 examples/GlobalArray.java</pre>
 */
public final class GlobalArray implements AutoCloseable {
  private final Job job;
  private final Domain domain;
  private final BlockingEndpoint endpoint;
  private final long length;
  private final long blockLength;
  private final MemoryRegion block;
  private final Peer[] owners;
  private final long[] keys;

  /** Makes an array of zeros. Every rank calls it. */
  GlobalArray(Job job, Domain domain, AddressVector peers, Endpoint endpoint, long length)
      throws InterruptedException {
    this.job = job;
    this.domain = domain;
    this.endpoint = endpoint.blocking();
    this.length = length;
    blockLength = Math.ceilDiv(length, job.size());
    // Peers on this host map allocated memory, so that an access is a plain copy.
    block = domain.allocate(blockLength * Long.BYTES, REMOTE_READ, REMOTE_WRITE);
    job.put("address", endpoint.address().toString());
    job.put("key", Long.toString(block.key()));
    barrier();
    owners = new Peer[job.size()];
    keys = new long[job.size()];
    for (int rank = 0; rank < job.size(); rank++) {
      owners[rank] = peers.insert(Address.parse(job.get(rank, "address")));
      keys[rank] = Long.parseLong(job.get(rank, "key"));
    }
  }

  /** Copies the elements from an index on into the values. */
  void get(long index, long[] values) throws InterruptedException {
    forEachBlock(index, values, endpoint::read);
  }

  /** Copies the values to the elements from an index on. They are there when this returns. */
  void put(long index, long[] values) throws InterruptedException {
    forEachBlock(index, values, endpoint::write);
  }

  /** Adds to an element atomically, and returns what it held. */
  long getAndAdd(long index, long amount) throws InterruptedException {
    long[] old = new long[1];
    forEachBlock(
        index,
        new long[] {amount},
        (operand, owner, key, offset) ->
            endpoint.perform(
                Operation.create()
                    .atomic(owner, key, offset, AtomicOperator.SUM, AtomicType.INT64)
                    .buffer(operand)
                    .result(MemorySegment.ofArray(old))));
    return old[0];
  }

  /** Waits for every rank. Over TCP the owner serves each access, so it must keep progressing. */
  void barrier() throws InterruptedException {
    job.barrier(domain.progressSet());
  }

  /** Frees this rank's block. Call it after a barrier, when no rank reaches for it any more. */
  @Override
  public void close() {
    block.close();
  }

  private interface Transfer {
    void run(MemorySegment part, Peer owner, long key, long offset) throws InterruptedException;
  }

  private void forEachBlock(long first, long[] values, Transfer transfer)
      throws InterruptedException {
    Objects.checkFromIndexSize(first, values.length, length);
    for (long done = 0; done < values.length; ) {
      int owner = (int) ((first + done) / blockLength);
      long within = (first + done) % blockLength;
      long count = Math.min(values.length - done, blockLength - within);
      MemorySegment part =
          MemorySegment.ofArray(values).asSlice(done * Long.BYTES, count * Long.BYTES);
      transfer.run(part, owners[owner], keys[owner], within * Long.BYTES);
      done += count;
    }
  }

  /** Rank 0 fills the array with squares, then every rank adds 1 to every element. */
  public static void main(String[] args) throws InterruptedException {
    Job job = Job.current();
    int length = 100;
    Hints hints = Hints.builder().capabilities(Capability.RMA, Capability.ATOMIC).build();
    try (Fabric fabric = Fabric.open(hints);
        Domain domain = fabric.openDomain();
        AddressVector peers = domain.openAddressVector();
        Endpoint endpoint = domain.endpoint().addressVector(peers).open();
        GlobalArray array = new GlobalArray(job, domain, peers, endpoint, length)) {
      long[] values = new long[length];
      if (job.rank() == 0) {
        Arrays.setAll(values, i -> (long) i * i);
        array.put(0, values);
      }
      array.barrier();
      for (int i = 0; i < length; i++) {
        array.getAndAdd(i, 1);
      }
      array.barrier();
      array.get(0, values);
      array.barrier();
      for (int i = 0; i < length; i++) {
        if (values[i] != (long) i * i + job.size()) {
          throw new IllegalStateException("element " + i + " is " + values[i]);
        }
      }
      if (job.rank() == 0) {
        System.out.println("the array starts " + Arrays.toString(Arrays.copyOf(values, 5)));
      }
    }
  }
}
