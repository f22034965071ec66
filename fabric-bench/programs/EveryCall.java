import com.sun.management.ThreadMXBean;
import io.jfabric.Job;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.CartComm;
import mpi.File;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Win;

/**
 * What each MPI constructor and collective costs this host for one simulated rank. Calls whose
 * arguments have an entry for every rank are left out. Run it with {@code fabric sim -n 1000,10000
 * --shared-statics}: no figure should grow much faster than the logarithm of the size.
 */
public class EveryCall {
  interface Call {
    void run() throws Exception;
  }

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  public static void main(String[] args) throws Exception {
    measure("init", () -> MPI.Init(args));
    Intracomm world = MPI.COMM_WORLD;
    int me = world.getRank();
    int size = world.getSize();
    int[] one = {me};
    int[] next = {(me + 1) % size};
    int[] last = {(me + size - 1) % size};
    int[] all = new int[me == 0 ? size : 0];
    int[] ones = me == 0 ? new int[size] : null;
    int[] places = me == 0 ? new int[size] : null;
    for (int rank = 0; rank < all.length; rank++) {
      ones[rank] = 1;
      places[rank] = rank;
    }
    measure("barrier", world::barrier);
    measure("bcast", () -> world.bcast(new int[1], 1, MPI.INT, 0));
    measure("reduce", () -> world.reduce(one, new int[1], 1, MPI.INT, MPI.SUM, 0));
    measure("allReduce", () -> world.allReduce(new int[1], 1, MPI.INT, MPI.SUM));
    measure("scan", () -> world.scan(one, new int[1], 1, MPI.INT, MPI.SUM));
    measure("exScan", () -> world.exScan(one, new int[1], 1, MPI.INT, MPI.SUM));
    measure("gather", () -> world.gather(one, 1, MPI.INT, all, 1, MPI.INT, 0));
    measure("gatherv", () -> world.gatherv(one, 1, MPI.INT, all, ones, places, MPI.INT, 0));
    measure("scatter", () -> world.scatter(all, 1, MPI.INT, one, 1, MPI.INT, 0));
    measure("scatterv", () -> world.scatterv(all, ones, places, MPI.INT, one, 1, MPI.INT, 0));
    measure("dup", () -> world.dup().free());
    measure("split", () -> world.split(me / 10, me).free());
    measure("splitType", () -> world.splitType(Intracomm.TYPE_SHARED, 0, MPI.INFO_NULL).free());
    measure("create", () -> world.create(world.getGroup().excl(new int[] {size / 2})));
    measure("createGroup", () -> world.createGroup(world.getGroup(), 0).free());
    measure(
        "intercomm, merge",
        () -> {
          Intercomm inter = world.createIntercomm(world.split(me % 2, me), 0, 1 - me % 2, 0);
          inter.merge(me % 2 == 0).free();
        });
    measure(
        "cart, sub, neighbours",
        () -> {
          CartComm grid = world.createCart(new int[] {size / 10, 10}, new boolean[2], false);
          grid.sub(new boolean[] {false, true}).free();
          grid.neighborAllGather(one, 1, MPI.INT, new int[4], 1, MPI.INT);
        });
    measure(
        "distGraph", () -> world.createDistGraph(one, new int[] {1}, next, MPI.INFO_NULL, false));
    measure("adjacent", () -> world.createDistGraphAdjacent(last, next, MPI.INFO_NULL, false));
    measure(
        "window",
        () -> {
          Win window = new Win(new int[1], 1, 1, MPI.INFO_NULL, world);
          window.lockAll(0);
          window.put(one, 1, MPI.INT, (me + size / 2) % size, 0, 1, MPI.INT);
          window.unlockAll();
          window.free();
        });
    Path path =
        Path.of(
            System.getProperty("java.io.tmpdir"), "every-call-" + ProcessHandle.current().pid());
    measure(
        "file",
        () -> {
          File file = new File(world, path.toString(), MPI.MODE_CREATE | MPI.MODE_WRONLY);
          file.writeAtAll(4L * me, one, 1, MPI.INT);
          file.close();
          Files.deleteIfExists(path);
        });
    measure("finalize", MPI::Finalize);
  }

  private static void measure(String name, Call call) throws Exception {
    Job job = Job.current();
    long nanos = System.nanoTime();
    long bytes = job.rank() == 0 ? THREADS.getTotalThreadAllocatedBytes() : 0;
    job.barrier();
    call.run();
    job.barrier();
    if (job.rank() == 0) {
      System.out.printf(
          "%-22s %6d ranks %8.1f us %8.1f KiB allocated, a rank%n",
          name,
          job.size(),
          (System.nanoTime() - nanos) / 1e3 / job.size(),
          (THREADS.getTotalThreadAllocatedBytes() - bytes) / 1024.0 / job.size());
    }
    job.barrier();
  }
}
