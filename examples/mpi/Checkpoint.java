import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.IntStream;
import mpi.*;

/**
 * Advances many orbits of the logistic map, which are dealt to the ranks in turn, and saves them.
 * The file holds them in their own order, so a run on any number of ranks can carry on from it.
 *
 * <p>{@code ./fabric run -n 4 examples/mpi/Checkpoint.java state.bin 100}, and then {@code ./fabric
 * run -n 3 examples/mpi/Checkpoint.java state.bin 250}
 */
public class Checkpoint {
  private static final int ORBITS = 100_003;

  /** The file starts with the number of steps taken. */
  private static final int HEADER_BYTES = Long.BYTES;

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int size = world.getSize();
    String name = args.length > 0 ? args[0] : "state.bin";
    long lastStep = args.length > 1 ? Long.parseLong(args[1]) : 100;

    double[] orbits =
        IntStream.iterate(rank, orbit -> orbit < ORBITS, orbit -> orbit + size)
            .mapToDouble(orbit -> (orbit + 1.0) / (ORBITS + 1))
            .toArray();
    long firstStep = restore(world, name, orbits);
    for (long step = firstStep; step < lastStep; step++) {
      for (int i = 0; i < orbits.length; i++) {
        orbits[i] = 3.9 * orbits[i] * (1 - orbits[i]);
      }
    }
    long steps = Math.max(firstStep, lastStep);
    save(world, name, steps, orbits);

    long[] checksum = {0};
    for (double orbit : orbits) {
      checksum[0] += Double.doubleToLongBits(orbit);
    }
    world.allReduce(checksum, 1, MPI.LONG, MPI.SUM);
    if (rank == 0) {
      System.out.printf("from step %d to step %d, checksum %016x%n", firstStep, steps, checksum[0]);
    }
    MPI.Finalize();
  }

  /** Returns the steps that the checkpoint has taken, or 0 if there is none. */
  private static long restore(Intracomm world, String name, double[] orbits) throws MPIException {
    File file;
    try {
      file = new File(world, name, MPI.MODE_RDONLY);
    } catch (MPIException e) {
      if (e.getErrorClass() == MPI.ERR_NO_SUCH_FILE) {
        return 0;
      }
      throw e;
    }
    if (file.getSize() != HEADER_BYTES + (long) ORBITS * Double.BYTES) {
      throw new IllegalArgumentException(name + " is not a checkpoint of this program");
    }
    long[] steps = {0};
    file.setView(0, MPI.LONG, MPI.LONG, "external32");
    file.readAll(steps, 1, MPI.LONG);
    viewOwnOrbits(world, file);
    file.readAll(orbits, orbits.length, MPI.DOUBLE);
    file.close();
    return steps[0];
  }

  /** Writes beside the last checkpoint, which a crash meanwhile therefore leaves whole. */
  private static void save(Intracomm world, String name, long steps, double[] orbits)
      throws Exception {
    String partial = name + ".partial";
    File file = new File(world, partial, MPI.MODE_CREATE | MPI.MODE_WRONLY);
    file.setSize(0);
    file.setView(0, MPI.LONG, MPI.LONG, "external32");
    file.writeAll(new long[] {steps}, world.getRank() == 0 ? 1 : 0, MPI.LONG);
    viewOwnOrbits(world, file);
    file.writeAll(orbits, orbits.length, MPI.DOUBLE);
    file.sync();
    file.close();
    if (world.getRank() == 0) {
      Files.move(Path.of(partial), Path.of(name), StandardCopyOption.ATOMIC_MOVE);
    }
  }

  private static void viewOwnOrbits(Intracomm world, File file) throws MPIException {
    Datatype oneOfEach = Datatype.createResized(MPI.DOUBLE, 0, world.getSize() * Double.BYTES);
    oneOfEach.commit();
    long first = HEADER_BYTES + (long) world.getRank() * Double.BYTES;
    file.setView(first, MPI.DOUBLE, oneOfEach, "external32");
    oneOfEach.free();
  }
}
