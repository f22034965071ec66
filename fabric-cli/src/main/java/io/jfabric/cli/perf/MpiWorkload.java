package io.jfabric.cli.perf;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.util.Objects.requireNonNull;

import io.jfabric.Job;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.jspecify.annotations.Nullable;

/** Each test that MPI has, on direct byte buffers or on {@code double[]}. */
final class MpiWorkload implements Workload {
  private final Comm world = MPI.COMM_WORLD;
  private final Plan.Test test;
  private final int rank;
  private final int ranks;
  private final long bytes;
  private final Datatype type;
  private final int count;
  private final Pair pair;
  private final @Nullable RingBuffers ring;
  private final Memory out;
  private final Memory in;
  private final Memory secondIn;
  private final ByteBuffer reply = ByteBuffer.allocateDirect(Long.BYTES);

  /** A buffer as we fill it, and as MPI takes it. */
  private record Memory(MemorySegment segment, Object buffer) {
    static Memory of(MemorySegment segment) {
      return new Memory(
          segment,
          segment
              .heapBase()
              .orElseGet(() -> segment.asByteBuffer().order(ByteOrder.nativeOrder())));
    }
  }

  MpiWorkload(Plan plan, Job job, long bytes) {
    test = plan.test();
    rank = job.rank();
    ranks = job.size();
    this.bytes = bytes;
    boolean doubles = test == Plan.Test.ALLREDUCE || plan.buffers() == Plan.Buffers.DOUBLES;
    type = doubles ? MPI.DOUBLE : MPI.BYTE;
    count = Math.toIntExact(doubles ? bytes / Double.BYTES : bytes);
    pair = Pair.of(job);
    ring =
        test == Plan.Test.RING
            ? new RingBuffers(plan, job, () -> Payload.allocate(plan, bytes))
            : null;
    long total = test == Plan.Test.ALLTOALL ? bytes * ranks : bytes;
    out = Memory.of(ring != null ? ring.out : Payload.allocate(plan, total));
    in = Memory.of(ring != null ? ring.fromLeft : Payload.allocate(plan, total));
    secondIn = ring != null ? Memory.of(ring.fromRight) : in;
  }

  @Override
  public void prepare(int phase) {
    switch (test) {
      case ALLREDUCE -> {
        for (int i = 0; i < count; i++) {
          out.segment.setAtIndex(JAVA_DOUBLE, i, (rank + 1.0) * (phase + 1) + i);
        }
      }
      case ALLTOALL -> {
        for (int to = 0; to < ranks; to++) {
          Payload.fill(out.segment.asSlice(to * bytes, bytes), rank, phase * ranks + to);
        }
      }
      case RING -> requireNonNull(ring).fill(phase);
      default -> Payload.fill(out.segment, rank, phase);
    }
  }

  @Override
  public void round() {
    try {
      switch (test) {
        case LATENCY -> bounce();
        case STREAM -> stream();
        case RING -> exchange(requireNonNull(ring).left, ring.right);
        case ALLREDUCE -> world.allReduce(out.buffer, in.buffer, count, type, MPI.SUM);
        case ALLTOALL -> world.allToAll(out.buffer, count, type, in.buffer, count, type);
        case BARRIER -> world.barrier();
        default -> throw new IllegalArgumentException(test + " has no form in MPI");
      }
    } catch (MPIException e) {
      throw MpiTeam.failed(e);
    }
  }

  private void bounce() throws MPIException {
    if (pair.leads()) {
      world.send(out.buffer, count, type, pair.other(), Messages.DATA);
    }
    world.recv(in.buffer, count, type, pair.other(), Messages.DATA);
    if (!pair.leads()) {
      world.send(out.buffer, count, type, pair.other(), Messages.DATA);
    }
  }

  private void stream() throws MPIException {
    Request[] requests = new Request[Plan.WINDOW];
    for (int i = 0; i < Plan.WINDOW; i++) {
      requests[i] =
          pair.leads()
              ? world.iSend(out.buffer, count, type, pair.other(), Messages.DATA)
              : world.iRecv(in.buffer, count, type, pair.other(), Messages.DATA);
    }
    Request.waitAll(requests);
    if (pair.leads()) {
      world.recv(reply, Long.BYTES, MPI.BYTE, pair.other(), Messages.CONTROL);
    } else {
      world.send(reply, Long.BYTES, MPI.BYTE, pair.other(), Messages.CONTROL);
    }
  }

  private void exchange(int left, int right) throws MPIException {
    Request[] requests = new Request[4];
    requests[0] = world.iRecv(in.buffer, count, type, left, RingExchange.RIGHTWARD);
    requests[1] = world.iRecv(secondIn.buffer, count, type, right, RingExchange.LEFTWARD);
    requests[2] = world.iSend(out.buffer, count, type, right, RingExchange.RIGHTWARD);
    requests[3] = world.iSend(out.buffer, count, type, left, RingExchange.LEFTWARD);
    Request.waitAll(requests);
  }

  @Override
  public void check(int phase) {
    switch (test) {
      case ALLREDUCE -> checkSums(phase);
      case ALLTOALL -> {
        for (int from = 0; from < ranks; from++) {
          Payload.check(in.segment.asSlice(from * bytes, bytes), from, phase * ranks + rank);
        }
      }
      case RING -> requireNonNull(ring).check(phase);
      default -> {
        if (test != Plan.Test.STREAM || !pair.leads()) {
          Payload.check(in.segment, pair.other(), phase);
        }
      }
    }
  }

  /** The operands are whole numbers, so every order of addition gives the same sum. */
  private void checkSums(int phase) {
    for (int i = 0; i < count; i++) {
      double expected = ranks * ((ranks + 1.0) / 2 * (phase + 1) + i);
      double sum = in.segment.getAtIndex(JAVA_DOUBLE, i);
      if (sum != expected) {
        throw new IllegalStateException(
            "element " + i + " of the sum is " + sum + ", not " + expected);
      }
    }
  }
}
