import io.jfabric.run.JobResult;
import io.jfabric.run.Launcher;
import java.io.IOException;
import mpi.MPI;
import mpi.MPIException;

/** The snippets of launcher.md. */
final class Launching {
  public static void main(String[] args) throws MPIException {
    Launcher.asRanks(4, args);
    MPI.Init(args);
    MPI.Finalize();
  }

  static void solve() throws IOException, InterruptedException {
    JobResult result = Launcher.of(Launching.class, 4).arguments("mesh.dat").prefixed().run();
    if (!result.succeeded()) {
      throw new IllegalStateException(result.cause().orElseThrow());
    }
  }
}
