package io.jfabric.mpj;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.jfabric.launch.LocalLauncher;
import io.jfabric.launch.Program;
import io.jfabric.mpi.comm.Binding;
import io.jfabric.mpi.comm.MpiError;
import io.jfabric.testkit.RankTest;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import mpi.Datatype;
import mpi.MPI;
import mpi.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ranks with classes of their own, and ranks as processes. */
class ProvidersTest {
  record Parcel(int from, String load) implements Serializable {}

  @RankTest(
      ranks = 2,
      seeds = 3,
      hostile = true,
      providers = {"gni-sim", "shm", "tcp"})
  void objectsArriveAsTheRanksOwnClasses() {
    MPI.Init(new String[0]);
    int rank = MPI.COMM_WORLD.Rank();
    Parcel[] parcels = {new Parcel(rank, "x".repeat(500_000))};
    MPI.COMM_WORLD.Sendrecv_replace(parcels, 0, 1, MPI.OBJECT, 1 - rank, 0, MPI.ANY_SOURCE, 0);
    assertThat(parcels[0].from()).isEqualTo(1 - rank);

    int[] sums = {0, rank + 1, 0};
    MPI.COMM_WORLD.Allreduce(sums, 1, sums, 2, 1, MPI.INT, MPI.SUM);
    assertThat(sums).endsWith(3);
    MPI.Finalize();
  }

  @RankTest(ranks = 1, providers = "local")
  void aShortMessageAllocatesNothingByTheRoomOfItsReceive() {
    MPI.Init(new String[0]);
    byte[] bytes = new byte[33 << 20];
    assertThat(bytesAllocatedToReceive(new byte[] {7}, bytes, bytes.length, MPI.BYTE))
        .isLessThan(10L * bytes.length);
    assertThat(Arrays.copyOf(bytes, 2)).containsExactly(7, 0);

    String[] words = new String[1 << 21];
    assertThat(bytesAllocatedToReceive(new String[] {"one"}, words, words.length, MPI.OBJECT))
        .isLessThan(20L * words.length);
    assertThat(Arrays.copyOf(words, 2)).containsExactly("one", null);
    MPI.Finalize();
  }

  /** For 100 messages. The first needs scratch memory, and so may one after each collection. */
  private static long bytesAllocatedToReceive(Object item, Object room, int count, Datatype type) {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    long before = threads.getCurrentThreadAllocatedBytes();
    assertThat(before).isPositive();
    for (int i = 0; i < 100; i++) {
      Request receive = MPI.COMM_WORLD.Irecv(room, 0, count, type, 0, 0);
      MPI.COMM_WORLD.Send(item, 0, 1, type, 0, 0);
      receive.Wait();
    }
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  @Test
  void theExampleCountsWords() throws Exception {
    assertThat(runExample(List.of()))
        .containsExactly(
            "{a=1, blue=1, fish=4, has=1, little=1, one=2, red=1, star=1, this=1, two=1}",
            "exit 0");
  }

  @Test
  void theJvmsSerialFilterIsHonoured() throws Exception {
    assertThat(runExample(List.of(), "-Djdk.serialFilter=!java.util.TreeMap"))
        .anyMatch(line -> line.contains("MPI_ERR_TYPE") && line.contains("REJECTED"))
        .doesNotContain("exit 0");
  }

  @Test
  void aSecondApiOnTheClassPathIsNamed(@TempDir Path folder) throws Exception {
    Path services = Files.createDirectories(folder.resolve("META-INF/services"));
    Files.writeString(services.resolve(Binding.class.getName()), OtherBinding.class.getName());
    assertThat(runExample(List.of(folder)))
        .anyMatch(line -> line.contains("both fabric-mpi and fabric-mpj"));
  }

  /** Stands for the binding of fabric-mpi. */
  public static final class OtherBinding implements Binding {
    @Override
    public Exception exceptionOf(MpiError error) {
      return error;
    }

    @Override
    public MpiError errorOf(Exception exception) {
      return null;
    }
  }

  private static List<String> runExample(List<Path> classPath, String... jvmOptions)
      throws Exception {
    List<String> lines = new CopyOnWriteArrayList<>();
    int exitCode =
        LocalLauncher.of(Program.resolve("../examples/mpj/WordCount.java", classPath, false), 2)
            .coresPerRank(0)
            .jvmOptions(List.of(jvmOptions))
            .output(lines::add, lines::add)
            .run();
    lines.add("exit " + exitCode);
    return lines;
  }
}
