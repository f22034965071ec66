package io.jfabric.cli.launch;

import mpi.CartComm;
import mpi.Comm;
import mpi.Datatype;
import mpi.File;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Struct;

/**
 * The calls of a {@link TrainingJob} that programs make only a few times. Loading and linking is
 * most of their cost, so once is enough.
 */
final class TrainingSetUp {
  private static final int ITEMS = 64;

  private static final class Particle extends Struct {
    Particle() {
      addInt();
      addDouble(3);
    }

    @Override
    protected Data newData() {
      return new Data() {};
    }
  }

  private TrainingSetUp() {}

  static void run(Intracomm world) throws MPIException {
    makeCommunicators(world);
    world.bcast(MPI.newByteBuffer(ITEMS), 2, new Particle().getType(), 0);
    useFile(world);
  }

  private static void makeCommunicators(Intracomm world) throws MPIException {
    int[] dims = new int[2];
    CartComm.createDims(world.getSize(), dims);
    CartComm grid = world.createCart(dims, new boolean[] {true, true}, false);
    grid.shift(0, 1);
    grid.getCoords(0);
    grid.neighborAllGather(new int[1], 1, MPI.INT, new int[4], 1, MPI.INT);
    grid.sub(new boolean[] {true, false}).free();
    grid.free();

    world.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL).free();
    Group all = world.getGroup();
    world.create(all.incl(new int[] {1, 0})).free();
    int[] other = {1 - world.getRank()};
    world.createDistGraphAdjacent(other, other, MPI.INFO_NULL, false).free();
  }

  private static void useFile(Intracomm world) throws MPIException {
    Datatype interleaved = Datatype.createVector(ITEMS, 1, 2, MPI.DOUBLE);
    interleaved.commit();
    try {
      File file = new File(world, "/dev/null", MPI.MODE_RDWR);
      double[] values = new double[ITEMS];
      file.writeAt(0, values, ITEMS, MPI.DOUBLE);
      file.setView(Double.BYTES * (long) world.getRank(), MPI.DOUBLE, interleaved, "native");
      file.writeAll(values, ITEMS, MPI.DOUBLE);
      file.readAtAll(0, values, ITEMS, MPI.DOUBLE);
      file.close();
    } catch (MPIException _) {
      // A host without that device gets a cache without these classes.
    }
    interleaved.free();
  }
}
