package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.assertFails;
import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jfabric.launch.LocalLauncher;
import io.jfabric.launch.Program;
import io.jfabric.mpi.engine.TagLayout;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import mpi.File;
import mpi.MPI;
import mpi.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileTest {
  @TempDir Path folder;

  private String name() {
    return folder.resolve("data").toString();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void everyCallWorksInTheSimulator(int ranks) throws Exception {
    run(
        ranks,
        (world, _) -> {
          FileStories.everyFormOfAccess(world, name());
          FileStories.sharedPointer(world, name());
          FileStories.atomicMode(world, name());
          FileStories.sizesAndSeeks(world, name());
        });
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void everyCallWorksBetweenProcesses(String provider) throws Exception {
    List<String> output = new CopyOnWriteArrayList<>();
    int exitCode =
        LocalLauncher.of(Program.ofClass(FileStories.class), 3)
            .provider(provider)
            .arguments(List.of(folder.toString()))
            .jvmOptions(List.of("-XX:TieredStopAtLevel=1"))
            .output(output::add, output::add)
            .run();
    assertThat(exitCode).as("%s", output).isZero();
  }

  @Test
  void aSeedReplaysTheRaceForTheSharedPointer() throws Exception {
    List<String> outcomes = new CopyOnWriteArrayList<>();
    for (int time = 0; time < 2; time++) {
      Ranks.run(
          Ranks.machine(6, 11),
          TagLayout.SOURCE_IN_DATA,
          MPI.THREAD_SINGLE,
          (world, rank) -> {
            int[] order = FileStories.sharedPointer(world, name());
            if (rank == 0) {
              outcomes.add(Arrays.toString(order) + MPI.wtime());
            }
          });
    }
    assertThat(outcomes).hasSize(2).containsOnly(outcomes.getFirst());
  }

  @Test
  void interleavedViewsTakeFewSystemCalls() throws Exception {
    assumeTrue(Files.isReadable(Path.of("/proc/self/io")), "needs Linux's I/O accounting");
    run(4, (world, _) -> FileStories.interleaved(world, name(), 10));
    long before = systemCalls();
    run(4, (world, _) -> FileStories.interleaved(world, name(), 200_000));
    assertThat(systemCalls() - before).isLessThan(2000);
  }

  private static long systemCalls() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/io")).stream()
        .filter(line -> line.startsWith("sysc"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  @Test
  void offsetsReachPastFourGibibytes() throws Exception {
    long far = 5L << 30;
    run(
        2,
        (world, rank) -> {
          File file = new File(world, name(), FileStories.SCRATCH);
          FileStories.viewInterleaved(file, world);
          file.writeAtAll(far / 8, ints(rank, rank + 2), 2, MPI.INT);
          assertThat(file.getSize()).isEqualTo(far + 16);
          file.seek(0, MPI.SEEK_END);
          assertThat(file.getByteOffset(file.getPosition())).isEqualTo(far + 16 + 4L * rank);
          file.setView(0, MPI.BYTE, MPI.BYTE, "native");
          file.seekShared(far, MPI.SEEK_SET);
          int[] got = new int[2];
          file.readOrdered(got, 2, MPI.INT);
          assertThat(got).containsExactly(2 * rank, 2 * rank + 1);
          file.close();
        });
  }

  @Test
  void external32IsBigEndianAndLeavesTheBufferAlone() throws Exception {
    run(
        1,
        (world, _) -> {
          File file = new File(world, name(), FileStories.SCRATCH);
          file.setView(0, MPI.BYTE, MPI.BYTE, "external32");
          int[] values = {0x01020304};
          file.write(values, 1, MPI.INT);
          file.write(new char[] {'a'}, 1, MPI.CHAR);
          file.write(new boolean[] {true}, 1, MPI.BOOLEAN);
          file.writeAll(new float[] {1, -2}, 1, MPI.FLOAT_COMPLEX);
          ByteBuffer pairs = MPI.newByteBuffer(32);
          pairs.putDouble(0, 1).putInt(8, 5).putDouble(16, 2).putInt(24, 6);
          file.setView(15, MPI.DOUBLE_INT, MPI.DOUBLE_INT, "external32");
          assertThat(file.getTypeExtent(MPI.DOUBLE_INT)).isEqualTo(12);
          file.write(pairs, 2, MPI.DOUBLE_INT);
          assertThat(values).containsExactly(0x01020304);
          assertThat(HexFormat.of().formatHex(Files.readAllBytes(Path.of(name()))))
              .isEqualTo(
                  "01020304"
                      + "0061"
                      + "01"
                      + "3f800000c0000000"
                      + "3ff000000000000000000005"
                      + "400000000000000000000006");
          ByteBuffer got = MPI.newByteBuffer(32);
          file.readAt(0, got, 2, MPI.DOUBLE_INT);
          assertThat(got).isEqualTo(pairs);
          file.close();
        });
  }

  @Test
  void appendStartsBothPointersAtTheEndAndASequentialViewWhereTheSharedOneIs() throws Exception {
    run(
        2,
        (world, rank) -> {
          if (rank == 0) {
            Files.writeString(Path.of(name()), "log:");
          }
          File file =
              new File(
                  world,
                  name(),
                  MPI.MODE_WRONLY | MPI.MODE_APPEND | MPI.MODE_SEQUENTIAL | MPI.MODE_UNIQUE_OPEN);
          assertThat(List.of(file.getPosition(), file.getPositionShared())).containsOnly(4L);
          file.writeOrdered(new byte[] {(byte) ('a' + rank)}, 1, MPI.BYTE);
          file.setView(MPI.DISPLACEMENT_CURRENT, MPI.BYTE, MPI.BYTE, "native");
          assertThat(file.getView().getDisp()).isEqualTo(6);
          file.writeOrdered(new byte[] {(byte) ('c' + rank)}, 1, MPI.BYTE);
          assertFails(
              MPI.ERR_UNSUPPORTED_OPERATION, () -> file.writeAt(0, new byte[1], 1, MPI.BYTE));
          assertFails(MPI.ERR_UNSUPPORTED_OPERATION, () -> file.seekShared(0, MPI.SEEK_SET));
          assertFails(MPI.ERR_ACCESS, () -> file.readOrdered(new byte[1], 1, MPI.BYTE));
          file.close();
          assertThat(Path.of(name())).hasContent("log:abcd");
          world.barrier();
        });
  }

  @Test
  void nonBlockingCollectivesStartWithoutTheOtherRanksAndOverlap() throws Exception {
    run(
        3,
        (world, rank) -> {
          File file = new File(world, name(), FileStories.SCRATCH);
          FileStories.viewInterleaved(file, world);
          if (rank == 1) {
            world.recv(null, 0, MPI.INT, 0, 0);
          }
          Request first = file.iWriteAll(ints(rank, rank + 3), 2, MPI.INT);
          Request second = file.iWriteAll(ints(rank + 6, rank + 9), 2, MPI.INT);
          if (rank == 0) {
            world.send(null, 0, MPI.INT, 1, 0);
          }
          second.waitFor();
          first.waitFor();
          file.setView(0, MPI.INT, MPI.INT, "native");
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment got = arena.allocate(ValueLayout.JAVA_INT, 12);
            file.iReadAll(got, 12, MPI.INT).waitFor();
            assertThat(got.toArray(ValueLayout.JAVA_INT))
                .isEqualTo(IntStream.range(0, 12).toArray());
          }
          file.close();
        });
  }

  @Test
  void anInterruptEndsNoCallAndStaysSet() throws Exception {
    run(
        1,
        (world, _) -> {
          File file = new File(world, name(), FileStories.SCRATCH);
          Thread.currentThread().interrupt();
          file.write(ints(1), 1, MPI.INT);
          assertThat(file.getSize()).isEqualTo(4);
          assertThat(Thread.interrupted()).isTrue();
          file.close();
        });
  }

  @Test
  void theCheckpointExampleRestartsOnAnotherNumberOfRanks() throws Exception {
    String other = folder.resolve("other").toString();
    String straight = checkpoint(1, "shm", other, 25);
    assertThat(checkpoint(3, "shm", name(), 10)).startsWith("from step 0 to step 10");
    assertThat(checkpoint(2, "tcp", name(), 25)).isEqualTo(straight.replace("step 0", "step 10"));
    assertThat(Path.of(name())).hasSameBinaryContentAs(Path.of(other));
  }

  private static String checkpoint(int ranks, String provider, String file, int steps)
      throws Exception {
    List<String> output = new CopyOnWriteArrayList<>();
    List<String> errors = new CopyOnWriteArrayList<>();
    int exitCode =
        LocalLauncher.of(
                Program.resolve("../examples/mpi/Checkpoint.java", List.of(), false), ranks)
            .provider(provider)
            .arguments(List.of(file, Integer.toString(steps)))
            .jvmOptions(List.of("-XX:TieredStopAtLevel=1"))
            .output(output::add, errors::add)
            .run();
    assertThat(exitCode).as("%s", errors).isZero();
    return output.getLast();
  }
}
