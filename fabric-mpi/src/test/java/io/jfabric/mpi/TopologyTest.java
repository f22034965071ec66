package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.assertFails;
import static io.jfabric.mpi.Ranks.contentOf;
import static io.jfabric.mpi.Ranks.direct;
import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static io.jfabric.mpi.Ranks.runReturningErrors;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.Buffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mpi.CartComm;
import mpi.CartParms;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.GraphParms;
import mpi.MPI;
import mpi.Request;
import mpi.ShiftParms;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyTest {
  private static final boolean[] WRAPS_ROWS = {false, true};

  @ParameterizedTest
  @CsvSource({
    "6,0 0,3 2",
    "7,0 0,7 1",
    "6,0 3 0,2 3 1",
    "72,0 0,9 8",
    "4096,0 0 0,16 16 16",
    "360,0 0 0,9 8 5",
    "1,0 0,1 1"
  })
  void dimensionsAreAsEvenAsCanBe(int nodes, String given, String expected) throws Exception {
    int[] dims = Arrays.stream(given.split(" ")).mapToInt(Integer::parseInt).toArray();
    CartComm.createDims(nodes, dims);
    assertThat(Arrays.stream(dims).mapToObj(Integer::toString).collect(Collectors.joining(" ")))
        .isEqualTo(expected);
  }

  @Test
  void aGridKnowsItsCoordinatesShiftsAndSlices() throws Exception {
    runReturningErrors(
        7,
        (world, rank) -> {
          assertFails(MPI.ERR_DIMS, () -> CartComm.createDims(7, ints(0, 3)));
          assertFails(MPI.ERR_ARG, () -> world.createCart(ints(4, 2), WRAPS_ROWS, false));
          CartComm made = world.createCart(ints(2, 3), WRAPS_ROWS, true);
          assertThat(made.isNull()).isEqualTo(rank == 6);
          assertThat(world.getTopology()).isEqualTo(MPI.UNDEFINED);
          if (rank == 6) {
            return;
          }
          CartComm grid = made.dup().clone().dupWithInfo(MPI.INFO_NULL).iDup();
          grid.getRequest().waitFor();
          CartParms parms = grid.getTopo();
          assertThat(
                  ints(
                      grid.getTopology(),
                      parms.getDimCount(),
                      parms.getDim(1),
                      parms.getCoord(0),
                      parms.getCoord(1)))
              .containsExactly(MPI.CART, 2, 3, rank / 3, rank % 3);
          assertThat(grid.getCoords(5)).containsExactly(1, 2);
          assertThat(grid.getRank(ints(1, -1))).isEqualTo(5);
          assertFails(MPI.ERR_ARG, () -> grid.getRank(ints(2, 0)));
          ShiftParms down = grid.shift(0, 1);
          assertThat(ints(down.getRankSource(), down.getRankDest()))
              .isEqualTo(rank < 3 ? ints(MPI.PROC_NULL, rank + 3) : ints(rank - 3, MPI.PROC_NULL));
          assertThat(grid.shift(1, -4).getRankDest()).isEqualTo(rank / 3 * 3 + (rank + 2) % 3);
          assertThat(grid.map(ints(2, 2), WRAPS_ROWS)).isEqualTo(rank < 4 ? rank : MPI.UNDEFINED);
          CartComm row = grid.sub(WRAPS_ROWS);
          int[] sum = {rank};
          row.allReduce(sum, 1, MPI.INT, MPI.SUM);
          assertThat(ints(row.getRank(), sum[0])).containsExactly(rank % 3, rank < 3 ? 3 : 12);
          assertThat(row.getTopo().getPeriod(0)).isTrue();
          CartComm point = grid.sub(new boolean[2]);
          assertThat(ints(point.getSize(), point.getTopo().getDimCount())).containsExactly(1, 0);
        });
  }

  @Test
  void neighboursInAGridSkipItsEdgesAndTellTheTwoSidesOfAPairApart() throws Exception {
    run(
        4,
        (world, rank) -> {
          CartComm grid = world.createCart(ints(2, 2), WRAPS_ROWS, false);
          Buffer sent = direct(10 * rank, 10 * rank + 1, 10 * rank + 2, 10 * rank + 3);
          int vertical = 10 * (rank ^ 2);
          int beside = 10 * (rank ^ 1);
          int[] gathered = {rank < 2 ? -1 : vertical, rank < 2 ? vertical : -1, beside, beside};
          int[] exchanged = {
            rank < 2 ? -1 : vertical + 1, rank < 2 ? vertical : -1, beside + 3, beside + 2
          };
          int[] ones = {1, 1, 1, 1};
          int[] places = {0, 1, 2, 3};
          IntBuffer[] got =
              Stream.generate(() -> direct(-1, -1, -1, -1)).limit(8).toArray(IntBuffer[]::new);
          grid.neighborAllGather(sent, 1, MPI.INT, got[0], 1, MPI.INT);
          grid.neighborAllGatherv(sent, 1, MPI.INT, got[1], ones, places, MPI.INT);
          grid.neighborAllToAll(sent, 1, MPI.INT, got[4], 1, MPI.INT);
          grid.neighborAllToAllv(sent, ones, places, MPI.INT, got[5], ones, places, MPI.INT);
          Request.waitAll(
              new Request[] {
                grid.iNeighborAllGather(sent, 1, MPI.INT, got[2], 1, MPI.INT),
                grid.iNeighborAllGatherv(sent, 1, MPI.INT, got[3], ones, places, MPI.INT),
                grid.iNeighborAllToAll(sent, 1, MPI.INT, got[6], 1, MPI.INT),
                grid.iNeighborAllToAllv(sent, ones, places, MPI.INT, got[7], ones, places, MPI.INT)
              });
          for (int i = 0; i < 8; i++) {
            assertThat(contentOf(got[i])).isEqualTo(i < 4 ? gathered : exchanged);
          }
        });
  }

  @Test
  void aGraphGivesBackWhatItWasMadeOf() throws Exception {
    runReturningErrors(
        4,
        (world, rank) -> {
          assertFails(
              MPI.ERR_TOPOLOGY,
              () -> world.neighborAllGather(ints(0), 1, MPI.INT, ints(0), 1, MPI.INT));
          GraphComm made = world.createGraph(ints(2, 3, 4), ints(2, 1, 0, 0), false);
          assertThat(made.isNull()).isEqualTo(rank == 3);
          if (rank == 3) {
            return;
          }
          GraphComm graph = made.dup().clone().dupWithInfo(MPI.INFO_NULL).iDup();
          graph.getRequest().waitFor();
          GraphParms parms = graph.getDims();
          assertThat(
                  ints(
                      graph.getTopology(),
                      parms.getIndexCount(),
                      parms.getIndex(1),
                      parms.getEdgeCount(),
                      parms.getEdge(0)))
              .containsExactly(MPI.GRAPH, 3, 3, 4, 2);
          int[] neighbours = new int[rank == 0 ? 2 : 1];
          graph.neighborAllGather(ints(rank), 1, MPI.INT, neighbours, 1, MPI.INT);
          assertThat(neighbours)
              .isEqualTo(graph.getNeighbors(rank))
              .isEqualTo(rank == 0 ? ints(2, 1) : ints(0));
          assertThat(graph.map(ints(0), ints())).isEqualTo(rank == 0 ? 0 : MPI.UNDEFINED);
          assertFails(MPI.ERR_TOPOLOGY, graph::getDistGraphNeighbors);
        });
  }

  @Test
  void aDistributedRingIsTheSameWhoeverNamesItsEdges() throws Exception {
    run(
        3,
        (world, rank) -> {
          int before = (rank + 2) % 3;
          int after = (rank + 1) % 3;
          int[] sources = rank == 1 ? ints(0, 1, 2) : ints();
          List<GraphComm> rings =
              List.of(
                  world.createDistGraphAdjacent(
                      ints(before),
                      ints(10 + before),
                      ints(after),
                      ints(10 + rank),
                      MPI.INFO_NULL,
                      false),
                  world.createDistGraph(
                      sources,
                      ints(1, 1, 1),
                      ints(1, 2, 0),
                      ints(10, 11, 12),
                      MPI.INFO_NULL,
                      false),
                  world.createDistGraphAdjacent(ints(before), ints(after), MPI.INFO_NULL, false),
                  world.createDistGraph(ints(after), ints(1), ints(before), MPI.INFO_NULL, true));
          for (GraphComm ring : rings) {
            DistGraphNeighbors edges = ring.getDistGraphNeighbors();
            int[] got = new int[1];
            ring.neighborAllToAll(ints(rank), 1, MPI.INT, got, 1, MPI.INT);
            assertThat(
                    ints(
                        ring.getTopology(),
                        edges.getInDegree(),
                        edges.getOutDegree(),
                        edges.getSource(0),
                        edges.getDestination(0),
                        got[0]))
                .containsExactly(MPI.DIST_GRAPH, 1, 1, before, after, before);
            assertThat(edges.isWeighted()).isEqualTo(rings.indexOf(ring) < 2);
            assertThat(ints(edges.getSourceWeight(0), edges.getDestinationWeight(0)))
                .isEqualTo(edges.isWeighted() ? ints(10 + before, 10 + rank) : ints(1, 1));
          }
        });
  }
}
