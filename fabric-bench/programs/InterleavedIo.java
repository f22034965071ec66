import java.nio.ByteBuffer;
import java.util.Arrays;
import mpi.*;

/**
 * Collective writes and reads of a file whose blocks are dealt to the ranks in turn. It is the loop
 * of {@code interleaved_io.c}. Arguments: the file, the bytes of a block, and the MiB of each rank.
 */
public class InterleavedIo {
  private static final int ROUNDS = 41;

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int blockBytes = Integer.parseInt(args[1]);
    int bytes = (Integer.parseInt(args[2]) << 20) / blockBytes * blockBytes;
    ByteBuffer written = MPI.newByteBuffer(bytes);
    ByteBuffer read = MPI.newByteBuffer(bytes);
    for (int i = 0; i < bytes; i++) {
      written.put(i, (byte) (i % 251 + rank));
    }
    Datatype block = Datatype.createContiguous(blockBytes, MPI.BYTE);
    Datatype own = Datatype.createResized(block, 0, world.getSize() * blockBytes);
    own.commit();
    File file =
        new File(
            world,
            args[0],
            MPI.MODE_CREATE | MPI.MODE_EXCL | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE);
    file.setView((long) rank * blockBytes, MPI.BYTE, own, "native");
    double[] writeSeconds = new double[ROUNDS];
    double[] readSeconds = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      world.barrier();
      double start = MPI.wtime();
      file.writeAtAll(0, written, bytes, MPI.BYTE);
      world.barrier();
      double middle = MPI.wtime();
      file.readAtAll(0, read, bytes, MPI.BYTE);
      world.barrier();
      writeSeconds[round] = middle - start;
      readSeconds[round] = MPI.wtime() - middle;
    }
    file.close();
    if (!read.equals(written)) {
      throw new AssertionError("rank " + rank + " read other bytes than it wrote");
    }
    Arrays.sort(writeSeconds);
    Arrays.sort(readSeconds);
    double mib = (double) bytes * world.getSize() / (1 << 20);
    if (rank == 0) {
      System.out.printf(
          "write %.0f MiB/s, read %.0f MiB/s%n",
          mib / writeSeconds[ROUNDS / 2], mib / readSeconds[ROUNDS / 2]);
    }
    MPI.Finalize();
  }
}
