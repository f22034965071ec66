package io.jfabric.mpj;

import java.lang.reflect.Array;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import mpi.Status;

/**
 * The two ranks whose classes and profiles go into the ahead-of-time cache of {@code --api mpj}.
 */
final class TrainingJob {
  private static final int ROUNDS = 60;
  private static final int SHORT_ROUNDS = 60;

  /** Enough for a method to be compiled. */
  private static final int RARE_ROUNDS = 600;

  private static final int ITEMS = 8192;
  private static final int[] COUNTS = {1, 2, 3, 100, ITEMS};

  private final Intracomm world = MPI.COMM_WORLD;
  private final int other = 1 - world.Rank();
  private final Datatype type;
  private final Object out;
  private final Object in;

  private TrainingJob(Datatype type, Class<?> element) {
    this.type = type;
    out = Array.newInstance(element, 2 * ITEMS);
    in = Array.newInstance(element, 2 * ITEMS);
  }

  public static void main(String[] args) {
    MPI.Init(args);
    TrainingJob[] kinds = {
      new TrainingJob(MPI.DOUBLE, double.class),
      new TrainingJob(MPI.INT, int.class),
      new TrainingJob(MPI.LONG, long.class),
      new TrainingJob(MPI.FLOAT, float.class),
      new TrainingJob(MPI.BYTE, byte.class)
    };
    for (int round = 0; round < ROUNDS; round++) {
      for (TrainingJob kind : kinds) {
        kind.runRound();
      }
    }
    TrainingJob objects = new TrainingJob(MPI.OBJECT, Object.class);
    ((Object[]) objects.out)[0] = new double[1];
    objects.distribute(1);
    Datatype column = Datatype.Vector(4, 1, 4, MPI.DOUBLE);
    column.Commit();
    for (int round = 0; round < RARE_ROUNDS; round++) {
      objects.sendAndReceive(1);
      kinds[0].poll(column);
      kinds[round % kinds.length].runOtherCollectives();
    }
    MPI.COMM_WORLD.Split(0, 0).Free();
    MPI.Finalize();
  }

  private void runRound() {
    for (int count : COUNTS) {
      sendAndReceive(count);
      distribute(count);
      world.Reduce(out, 0, in, 0, count, type, MPI.MAX, count % 2);
      world.Allreduce(out, 0, in, 0, count, type, MPI.SUM);
    }
    for (int turn = 0; turn < SHORT_ROUNDS; turn++) {
      sendAndReceive(1 << (turn % 4));
      world.Allreduce(out, 0, in, 0, 1 << (turn % 4), type, MPI.SUM);
    }
  }

  private void sendAndReceive(int count) {
    if (other == 1) {
      world.Send(out, count % 2, count, type, other, 0);
    }
    world.Recv(in, 0, count, type, count % 2 == 0 ? other : MPI.ANY_SOURCE, 0);
    if (other == 0) {
      world.Send(out, 0, count, type, other, 0);
    }
    Request.Waitall(
        new Request[] {
          world.Irecv(in, count % 2, count, type, other, 1),
          world.Isend(out, 0, count, type, other, 1)
        });
    world.Sendrecv(out, 0, count, type, other, 2, in, 0, count, type, other, 2);
  }

  private void poll(Datatype laidOut) {
    Request receive = world.Irecv(in, 0, 1, laidOut, other, 3);
    world.Ssend(out, 0, 1, laidOut, other, 3);
    while (receive.Test() == null) {}

    Request[] pending = {world.Isend(out, 0, 1, type, other, 4)};
    while (world.Iprobe(other, 4) == null) {}
    Status found = world.Probe(MPI.ANY_SOURCE, 4);
    world.Recv(in, 0, found.Get_count(type), type, found.source, found.tag);
    Request.Waitany(pending);
  }

  private void runOtherCollectives() {
    int[] counts = {2, 2};
    int[] starts = {0, 4};
    world.Scan(out, 0, in, 0, 2, type, MPI.SUM);
    world.Gatherv(out, 0, 2, type, in, 0, counts, starts, type, 0);
    world.Scatterv(out, 0, counts, starts, type, in, 0, 2, type, 1);
    world.Allgatherv(out, 0, 2, type, in, 0, counts, starts, type);
    world.Alltoallv(out, 0, counts, starts, type, in, 0, counts, starts, type);
  }

  private void distribute(int count) {
    world.Barrier();
    world.Bcast(in, 0, count, type, count % 2);
    world.Gather(out, 0, count, type, in, 0, count, type, count % 2);
    world.Scatter(out, 0, count, type, in, 0, count, type, count % 2);
    world.Allgather(out, 0, count, type, in, 0, count, type);
    world.Alltoall(out, 0, count, type, in, 0, count, type);
  }
}
