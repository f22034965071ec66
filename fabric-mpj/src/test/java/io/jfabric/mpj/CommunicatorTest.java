package io.jfabric.mpj;

import static io.jfabric.mpj.Ranks.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.jfabric.sim.Simulation;
import io.jfabric.sim.SimulationException;
import java.time.Duration;
import java.util.List;
import mpi.*;
import org.junit.jupiter.api.Test;

class CommunicatorTest {
  @Test
  void initTakesOffTheLaunchersArguments() throws Exception {
    try (Simulation simulation = Simulation.builder().ranks(2).build()) {
      simulation.run(
          job -> {
            assertFails(MPI.COMM_WORLD::Rank, "not initialized");
            if (job.rank() == 0) {
              assertThat(MPI.Init(new String[] {"0", "2", "smpdev", "a"})).containsExactly("a");
              assertThat(MPI.queryThread()).isEqualTo(MPI.THREAD_MULTIPLE);
            } else {
              assertThat(MPI.initThread(MPI.THREAD_SINGLE, 0, new String[] {"a", "b", "c"}))
                  .containsExactly("a", "b", "c");
              assertThat(MPI.queryThread()).isEqualTo(MPI.THREAD_SINGLE);
            }
            assertThat(MPI.Initialized() && MPI.isMainThread()).isTrue();
            assertThat(MPI.Get_processor_name()).isEqualTo(job.hostName());
            double start = MPI.Wtime();
            job.sleep(Duration.ofSeconds(2));
            assertThat(MPI.Wtime() - start + MPI.Wtick()).isBetween(2.0, 2.01);
            MPI.Finalize();
            assertThat(MPI.Initialized()).isFalse();
          });
    }
  }

  public static final class Echo {
    private Echo() {}

    public static void main(String[] args) {
      assertThat(MPI.Init(args)).containsExactly("own");
      assertThat(args).containsExactly("" + MPI.COMM_WORLD.Rank(), "2", "smpdev", "own");
    }
  }

  @Test
  void theStarterPutsTheLaunchersArgumentsFirst() throws Exception {
    try (Simulation simulation = Simulation.builder().ranks(2).build()) {
      simulation.run(
          _ -> {
            Starter.main(new String[] {Echo.class.getName(), "own"});
            MPI.Finalize();
          });
    }
  }

  @Test
  void errorsAreThrownUnlessTheyAreMadeFatal() {
    assertThatThrownBy(
            () ->
                run(
                    1,
                    (world, _) -> {
                      assertThat(MPI.Errorhandler_get()).isSameAs(MPI.ERRORS_RETURN);
                      MPI.Errorhandler_set(MPI.ERRORS_ARE_FATAL);
                      assertFails(() -> world.Probe(7, 0), "not thrown");
                    }))
        .hasMessageContainingAll("aborted the job", "no rank 7");
    assertThat(
            catchThrowableOfType(
                    SimulationException.class, () -> run(1, (world, _) -> world.Abort(42)))
                .exitCode())
        .isEqualTo(42);
  }

  @Test
  void groupsFollowTheirAlgebra() throws Exception {
    run(
        4,
        (world, rank) -> {
          Group all = world.Group();
          Group odd = all.Range_incl(new int[][] {{3, 1, -2}});
          Group even = all.Excl(ints(1, 3));
          assertThat(odd.Rank()).isEqualTo(ints(MPI.UNDEFINED, 1, MPI.UNDEFINED, 0)[rank]);
          assertThat(Group.Translate_ranks(all, ints(0, 3, MPI.PROC_NULL), odd))
              .containsExactly(MPI.UNDEFINED, 0, MPI.PROC_NULL);
          assertThat(
                  ints(
                      Group.Compare(all, Group.Union(odd, even)),
                      Group.Compare(even, all.Range_excl(new int[][] {{1, 3, 2}})),
                      Group.Compare(even, Group.Difference(all, even)),
                      Group.Compare(MPI.GROUP_EMPTY, Group.Intersection(odd, even))))
              .containsExactly(MPI.SIMILAR, MPI.IDENT, MPI.UNEQUAL, MPI.IDENT);
          Intracomm made = world.Create(all.Incl(ints(2, 0)));
          assertThat(made == null ? -1 : made.Rank()).isEqualTo(ints(1, -1, 0, -1)[rank]);
          assertFails(MPI.GROUP_NULL::Size, "MPI_ERR_GROUP");
        });
  }

  @Test
  void communicatorsAreSplitJoinedAndFreed() throws Exception {
    run(
        4,
        (world, rank) -> {
          Intracomm half = world.Split(rank < 2 ? MPI.UNDEFINED : 5, -rank);
          assertThat(ints(half.Size(), half.Rank())).containsExactly(2, 1 - rank % 2);
          Intercomm between =
              (Intercomm) world.Create_intercomm(half, 0, rank < 2 ? 3 : 1, 0).clone();
          assertThat(between.Test_inter()).isTrue();
          assertThat(between.Remote_group().Size()).isEqualTo(between.Remote_size()).isEqualTo(2);
          Object[] partner = {rank};
          between.Sendrecv_replace(partner, 0, 1, MPI.OBJECT, half.Rank(), 0, MPI.ANY_SOURCE, 0);
          assertThat(partner).containsExactly(rank ^ 2);
          assertThat(between.Merge(rank < 2).Rank()).isEqualTo(3 - rank);

          Intracomm copy = (Intracomm) world.clone();
          assertThat(Intracomm.Compare(world, copy)).isEqualTo(MPI.CONGRUENT);
          assertThat(ints(copy.Topo_test(), MPI.COMM_SELF.Size()))
              .containsExactly(MPI.UNDEFINED, 1);
          copy.Free();
          assertFails(copy::Barrier, "MPI_ERR_COMM");
        });
  }

  @Test
  void gridsAndGraphsKnowTheirNeighbours() throws Exception {
    run(
        5,
        (world, rank) -> {
          int[] dims = {0, 0};
          Cartcomm.Dims_create(4, dims);
          Cartcomm grid = world.Create_cart(dims, new boolean[] {false, true}, true);
          Graphcomm graph = world.Create_graph(ints(1, 3, 4), ints(1, 0, 2, 1), false);
          assertThat(List.of(grid == null, graph == null)).containsExactly(rank == 4, rank >= 3);
          if (grid != null) {
            CartParms shape = ((Cartcomm) grid.clone()).Get();
            assertThat(shape.dims).containsExactly(2, 2);
            assertThat(shape.periods).containsExactly(false, true);
            assertThat(grid.Rank(shape.coords)).isEqualTo(rank);
            ShiftParms down = grid.Shift(0, 1);
            assertThat(ints(down.rank_source, down.rank_dest))
                .isEqualTo(
                    rank < 2 ? ints(MPI.PROC_NULL, rank + 2) : ints(rank - 2, MPI.PROC_NULL));
            assertThat(
                    ints(
                        grid.Topo_test(),
                        grid.Sub(new boolean[] {false, true}).Rank(),
                        grid.Map(ints(2), new boolean[1])))
                .containsExactly(MPI.CART, rank % 2, rank < 2 ? rank : MPI.UNDEFINED);
          }
          if (graph != null) {
            assertThat(((Graphcomm) graph.clone()).Get().edges).containsExactly(1, 0, 2, 1);
            assertThat(graph.Neighbours(1)).containsExactly(0, 2);
            assertThat(ints(graph.Topo_test(), graph.Map(ints(0), ints())))
                .containsExactly(MPI.GRAPH, rank == 0 ? 0 : MPI.UNDEFINED);
          }
        });
  }

  @Test
  void rankAndSizeOutlastFinalize() throws Exception {
    try (Simulation simulation = Simulation.builder().ranks(2).build()) {
      simulation.run(
          job -> {
            MPI.Init(new String[0]);
            Intracomm reversed = MPI.COMM_WORLD.Split(0, -job.rank());
            MPI.Finalize();
            assertThat(
                    ints(
                        MPI.COMM_WORLD.Rank(),
                        MPI.COMM_WORLD.Size(),
                        MPI.COMM_SELF.Size(),
                        reversed.Rank()))
                .containsExactly(job.rank(), 2, 1, 1 - job.rank());
            assertFails(MPI.COMM_WORLD::Barrier, "finalized");
            assertFails(reversed::Barrier, "finalized");
          });
    }
  }

  @Test
  void aCommunicatorMayBeFreedTwice() throws Exception {
    run(
        1,
        (world, _) -> {
          Comm copy = (Comm) world.clone();
          copy.Free();
          copy.Free();
          assertFails(copy::Rank, "MPI_ERR_COMM");
        });
  }
}
