import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import mpi.Win;

/**
 * A short job of many kinds of call, with no warm-up. Prints the milliseconds of each kind. It runs
 * on Open MPI's Java bindings too.
 */
public final class VariedCalls {
  private static final int ITEMS = 1 << 16;
  private static final int SHORT_CALLS = 3000;
  private static final int LONG_CALLS = 200;

  private interface Call {
    void run() throws MPIException;
  }

  private final Intracomm world = MPI.COMM_WORLD;
  private final int left;
  private final int right;
  private final double[] out = new double[ITEMS];
  private final double[] in = new double[ITEMS];
  private final DoubleBuffer directOut = MPI.newDoubleBuffer(ITEMS);
  private final DoubleBuffer directIn = MPI.newDoubleBuffer(ITEMS);

  private VariedCalls() throws MPIException {
    left = (world.getRank() + world.getSize() - 1) % world.getSize();
    right = (world.getRank() + 1) % world.getSize();
  }

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    VariedCalls job = new VariedCalls();
    job.pointToPoint();
    job.derivedTypes();
    job.collectives();
    job.windows();
    MPI.Finalize();
  }

  private void time(String name, int calls, Call call) throws MPIException {
    world.barrier();
    double start = MPI.wtime();
    for (int i = 0; i < calls; i++) {
      call.run();
    }
    world.barrier();
    if (world.getRank() == 0) {
      System.out.println(name + " " + Math.round(1e3 * (MPI.wtime() - start)));
    }
  }

  private void shift(int count, Datatype type) throws MPIException {
    world.sendRecv(out, count, type, right, 0, in, count, type, left, 0);
  }

  private void pointToPoint() throws MPIException {
    time("sendRecv", SHORT_CALLS, () -> shift(16, MPI.DOUBLE));
    Prequest[] persistent = {
      world.recvInit(directIn, 64, MPI.DOUBLE, left, 1),
      world.sendInit(directOut, 64, MPI.DOUBLE, right, 1)
    };
    time(
        "persistent",
        SHORT_CALLS,
        () -> {
          Prequest.startAll(persistent);
          Request.waitAll(persistent);
        });
    for (Prequest request : persistent) {
      request.free();
    }
    time(
        "probe",
        SHORT_CALLS,
        () -> {
          Request send = world.iSend(directOut, 8, MPI.DOUBLE, right, 2);
          Status found = world.probe(MPI.ANY_SOURCE, 2);
          world.recv(in, found.getCount(MPI.DOUBLE), MPI.DOUBLE, found.getSource(), 2);
          send.waitFor();
        });
    time(
        "test",
        SHORT_CALLS,
        () -> {
          Request receive = world.iRecv(directIn, 8, MPI.DOUBLE, left, 3);
          world.sSend(out, 8, MPI.DOUBLE, right, 3);
          while (!receive.test()) {}
        });
  }

  private void derivedTypes() throws MPIException {
    int[] lengths = new int[200];
    int[] starts = new int[lengths.length];
    for (int i = 0; i < lengths.length; i++) {
      lengths[i] = 1 + i % 3;
      starts[i] = 5 * i;
    }
    Datatype column = Datatype.createVector(256, 1, 256, MPI.DOUBLE);
    Datatype indexed = Datatype.createIndexed(lengths, starts, MPI.DOUBLE);
    column.commit();
    indexed.commit();
    time("vector", SHORT_CALLS, () -> shift(1, column));
    time("indexed", SHORT_CALLS, () -> shift(1, indexed));
  }

  private void collectives() throws MPIException {
    int[] counts = new int[world.getSize()];
    int[] starts = new int[counts.length];
    for (int i = 0; i < counts.length; i++) {
      counts[i] = ITEMS / 256 / counts.length + 1;
      starts[i] = counts[i] * i;
    }
    IntBuffer pairs = MPI.newIntBuffer(4096);
    float[] floats = new float[ITEMS];
    boolean[] flags = new boolean[8192];
    time("bcast", LONG_CALLS, () -> world.bcast(floats, ITEMS, MPI.FLOAT, 0));
    time("reduce", SHORT_CALLS, () -> world.reduce(out, in, 32, MPI.DOUBLE, MPI.MAX, 0));
    time("allReduce", LONG_CALLS, () -> world.allReduce(floats, ITEMS, MPI.FLOAT, MPI.SUM));
    time("booleans", LONG_CALLS, () -> world.allReduce(flags, flags.length, MPI.BOOLEAN, MPI.LAND));
    time("maxLoc", LONG_CALLS, () -> world.allReduce(pairs, 2048, MPI.INT2, MPI.MAXLOC));
    time("scan", SHORT_CALLS, () -> world.scan(out, in, 16, MPI.DOUBLE, MPI.SUM));
    time(
        "allToAllv",
        SHORT_CALLS,
        () -> world.allToAllv(out, counts, starts, MPI.DOUBLE, in, counts, starts, MPI.DOUBLE));
    time(
        "iAllReduce",
        SHORT_CALLS,
        () -> world.iAllReduce(directOut, directIn, 4, MPI.DOUBLE, MPI.SUM).waitFor());
    time("split", LONG_CALLS, () -> world.split(left % 2, 0).free());
  }

  private void windows() throws MPIException {
    Win window = new Win(directIn, ITEMS, 1, MPI.INFO_NULL, world);
    window.fence(0);
    time(
        "fence",
        SHORT_CALLS,
        () -> {
          window.put(directOut, 16, MPI.DOUBLE, right, 0, 16, MPI.DOUBLE);
          window.fence(0);
        });
    window.fence(MPI.MODE_NOSUCCEED);
    time(
        "lock",
        SHORT_CALLS,
        () -> {
          window.lock(MPI.LOCK_SHARED, right, 0);
          window.accumulate(directOut, 16, MPI.DOUBLE, right, 0, 16, MPI.DOUBLE, MPI.SUM);
          window.unlock(right);
        });
    window.free();
  }
}
