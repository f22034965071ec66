package io.jfabric.cli.launch;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import mpi.UserFunction;

/** The two-sided calls of a {@link TrainingJob} that fewer programs make. */
final class TrainingOtherCalls {
  private static final int ITEMS = 256;
  private static final int[] COUNTS = {2, 2};
  private static final int[] STARTS = {0, 4};

  private final Intracomm world;
  private final int other;
  private final double[] out = new double[ITEMS];
  private final double[] in = new double[ITEMS];
  private final DoubleBuffer directOut = MPI.newDoubleBuffer(ITEMS);
  private final DoubleBuffer directIn = MPI.newDoubleBuffer(ITEMS);
  private final ByteBuffer records = MPI.newByteBuffer(ITEMS);

  private static final class KeepRight extends UserFunction {
    @Override
    public void call(Object in, Object inOut, int count, Datatype type) {}
  }

  private TrainingOtherCalls(Intracomm world) throws MPIException {
    this.world = world;
    other = 1 - world.getRank();
  }

  static void run(Intracomm world, int rounds) throws MPIException {
    new TrainingOtherCalls(world).run(rounds);
  }

  private void run(int rounds) throws MPIException {
    Datatype[] types = {
      Datatype.createVector(4, 1, 4, MPI.DOUBLE), Datatype.createIndexed(COUNTS, STARTS, MPI.DOUBLE)
    };
    for (Datatype type : types) {
      type.commit();
    }
    Prequest[] persistent = {
      world.recvInit(directIn, 2, MPI.DOUBLE, other, 3),
      world.sendInit(directOut, 2, MPI.DOUBLE, other, 3)
    };
    Op own = new Op(new KeepRight(), false);
    for (int round = 0; round < rounds; round++) {
      Prequest.startAll(persistent);
      Request.waitAll(persistent);
      poll();
      stream();
      sendLaidOut(types[round % types.length]);
      reduce(own);
      exchangeUnequalParts();
      world.dup().free();
      world.split(0, other).free();
    }
    own.free();
    for (Prequest request : persistent) {
      request.free();
    }
    for (Datatype type : types) {
      type.free();
    }
  }

  private void poll() throws MPIException {
    Request receive = world.iRecv(directIn, 1, MPI.DOUBLE, other, 4);
    world.sSend(out, 1, MPI.DOUBLE, other, 4);
    while (!receive.test()) {}

    Request[] pending = {world.iSend(directOut, 1, MPI.DOUBLE, other, 5), world.iBarrier()};
    while (world.iProbe(other, 5) == null) {}
    Status found = world.probe(MPI.ANY_SOURCE, 5);
    world.recv(in, found.getCount(MPI.DOUBLE), MPI.DOUBLE, found.getSource(), found.getTag());
    Request.waitAny(pending);
    while (!Request.testAll(pending)) {}
  }

  /** Several messages under way, most of them unexpected. */
  private void stream() throws MPIException {
    Request[] requests = new Request[8];
    for (int tag = 0; tag < 4; tag++) {
      requests[tag] = world.iSend(MPI.slice(directOut, tag), 1, MPI.DOUBLE, other, tag);
    }
    world.barrier();
    for (int tag = 3; tag >= 0; tag--) {
      requests[4 + tag] = world.iRecv(MPI.slice(directIn, tag), 1, MPI.DOUBLE, other, tag);
    }
    Request.waitAllStatus(requests);
  }

  private void sendLaidOut(Datatype type) throws MPIException {
    world.sendRecv(out, 2, type, other, 6, directIn, 2, type, other, 6);
    world.sendRecv(directOut, 2, type, other, 6, MPI.slice(in, 1), 2, type, other, 6);
    world.sendRecvReplace(in, 2, MPI.DOUBLE, other, 6, other, 6);
    world.bcast(new boolean[2], 2, MPI.BOOLEAN, 0);
  }

  private void reduce(Op own) throws MPIException {
    world.allReduce(in, 2, MPI.DOUBLE, MPI.MIN);
    world.allReduce(records, 2, MPI.DOUBLE_INT, MPI.MAXLOC);
    world.allReduce(out, in, 2, MPI.DOUBLE, own);
    world.scan(out, in, 2, MPI.DOUBLE, MPI.SUM);
    world.reduceScatter(out, in, COUNTS, MPI.DOUBLE, MPI.SUM);
    world.iAllReduce(directOut, directIn, 2, MPI.DOUBLE, MPI.SUM).waitFor();
  }

  private void exchangeUnequalParts() throws MPIException {
    world.gatherv(out, 2, MPI.DOUBLE, in, COUNTS, STARTS, MPI.DOUBLE, 0);
    world.scatterv(out, COUNTS, STARTS, MPI.DOUBLE, in, 2, MPI.DOUBLE, 1);
    world.allGatherv(out, 2, MPI.DOUBLE, in, COUNTS, STARTS, MPI.DOUBLE);
    world.allToAllv(out, COUNTS, STARTS, MPI.DOUBLE, in, COUNTS, STARTS, MPI.DOUBLE);
  }
}
