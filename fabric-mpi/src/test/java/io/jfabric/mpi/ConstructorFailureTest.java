package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.assertFails;
import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.runReturningErrors;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.stream.Stream;
import mpi.CartComm;
import mpi.Comm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A collective constructor succeeds on all ranks or fails on all. */
class ConstructorFailureTest {
  interface Constructor {
    void call(Intracomm world, boolean wrong) throws MPIException;
  }

  private static Arguments of(String name, int errorClass, Constructor constructor) {
    return Arguments.of(name, errorClass, constructor);
  }

  static Stream<Arguments> constructors() {
    return Stream.of(
        of("split", MPI.ERR_ARG, (world, wrong) -> world.split(wrong ? -7 : 0, 0)),
        of(
            "splitType",
            MPI.ERR_ARG,
            (world, wrong) -> world.splitType(wrong ? 9 : Comm.TYPE_SHARED, 0, MPI.INFO_NULL)),
        of(
            "create",
            MPI.ERR_GROUP,
            (world, wrong) -> world.create(wrong ? null : world.getGroup())),
        of(
            "createCart",
            MPI.ERR_DIMS,
            (world, wrong) -> world.createCart(ints(wrong ? 0 : 4), new boolean[1], false)),
        of(
            "sub",
            MPI.ERR_ARG,
            (world, wrong) -> {
              CartComm grid = world.createCart(ints(2, 2), new boolean[2], false);
              grid.sub(new boolean[wrong ? 1 : 2]);
            }),
        of(
            "createGraph",
            MPI.ERR_RANK,
            (world, wrong) -> world.createGraph(ints(1, 2), ints(1, wrong ? 5 : 0), false)),
        of(
            "createDistGraph",
            MPI.ERR_ARG,
            (world, wrong) ->
                world.createDistGraph(
                    ints(0), ints(wrong ? -1 : 1), ints(1), MPI.INFO_NULL, false)),
        of(
            "createDistGraphAdjacent",
            MPI.ERR_RANK,
            (world, wrong) ->
                world.createDistGraphAdjacent(
                    wrong ? ints(9) : ints(), ints(), MPI.INFO_NULL, false)),
        of(
            "createIntercomm",
            MPI.ERR_RANK,
            (world, wrong) -> {
              int side = world.getRank() % 2;
              world.createIntercomm(world.split(side, 0), wrong ? 7 : 0, 1 - side, 0);
            }),
        of(
            "a window's size",
            MPI.ERR_SIZE,
            (world, wrong) -> new Win(new int[1], wrong ? -1 : 1, 1, MPI.INFO_NULL, world).free()),
        of(
            "a window's unit",
            MPI.ERR_DISP,
            (world, wrong) -> new Win(new int[1], 1, wrong ? 0 : 1, MPI.INFO_NULL, world).free()),
        of(
            "a window's buffer",
            MPI.ERR_BUFFER,
            (world, wrong) ->
                new Win(wrong ? "text" : new int[1], 1, 1, MPI.INFO_NULL, world).free()),
        of(
            "a window's flavor",
            MPI.ERR_ARG,
            (world, wrong) -> new Win(8, 1, MPI.INFO_NULL, world, null, wrong ? 7 : 0).free()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("constructors")
  void oneRanksMistakeIsEveryRanksErrorAndTheNextCallWorks(
      String name, int errorClass, Constructor constructor) throws Exception {
    runReturningErrors(
        4,
        (world, rank) -> {
          assertFails(errorClass, () -> constructor.call(world, rank == 2));
          constructor.call(world, false);
          int[] ranks = {1};
          world.allReduce(ranks, 1, MPI.INT, MPI.SUM);
          assertThat(ranks).containsExactly(4);
        });
  }

  @Test
  void theOtherRanksAreToldWhichRankFailedAndWhy() throws Exception {
    runReturningErrors(
        3,
        (world, rank) ->
            assertThatThrownBy(() -> world.split(rank == 1 ? -7 : 0, 0))
                .hasMessageContaining(rank == 1 ? "" : "MPI_Comm_split failed on rank 1")
                .hasMessageContaining("the colour is -7"));
  }

  @Test
  void aWindowWithRoomOnOneRankFailsOnAllAndItsMemoryIsFreeAtOnce(@TempDir Path folder)
      throws Exception {
    SmallFolder.assertSucceeds(folder, Allocator.class);
  }

  public static final class Allocator {
    private static final int OVER_HALF_BYTES = 20 << 20;

    private Allocator() {}

    public static void main(String[] args) throws MPIException {
      MPI.Init(args);
      Intracomm world = MPI.COMM_WORLD;
      world.setErrhandler(MPI.ERRORS_RETURN);
      assertFails(MPI.ERR_NO_MEM, () -> allocate(world, OVER_HALF_BYTES));
      for (int round = 0; round < 6; round++) {
        allocate(world, round % 2 == world.getRank() ? OVER_HALF_BYTES : 8).free();
      }
      MPI.Finalize();
    }

    private static Win allocate(Intracomm world, int bytes) throws MPIException {
      return new Win(bytes, 1, MPI.INFO_NULL, world, null, Win.FLAVOR_PRIVATE);
    }
  }
}
