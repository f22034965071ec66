package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.assertFails;
import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static io.jfabric.mpi.Ranks.runReturningErrors;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.sim.Simulation;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Group;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;
import org.junit.jupiter.api.Test;

class CommunicatorTest {
  private static int[] members(Group group) throws MPIException {
    return Group.translateRanks(
        group, IntStream.range(0, group.getSize()).toArray(), MPI.COMM_WORLD.getGroup());
  }

  private static int[] gatherWorldRanks(Comm comm) throws MPIException {
    int[] ranks = new int[comm instanceof Intercomm inter ? inter.getRemoteSize() : comm.getSize()];
    comm.allGather(ints(MPI.COMM_WORLD.getRank()), 1, MPI.INT, ranks, 1, MPI.INT);
    return ranks;
  }

  @Test
  void groupAlgebraKeepsTheOrdersOfTheStandard() throws Exception {
    runReturningErrors(
        6,
        (world, rank) -> {
          Group all = world.getGroup();
          Group some = all.incl(ints(4, 0, 3));
          Group odd = all.rangeIncl(new int[][] {{5, 0, -2}});
          assertThat(members(Group.union(some, odd))).containsExactly(4, 0, 3, 5, 1);
          assertThat(members(Group.intersection(odd, all))).containsExactly(5, 3, 1);
          assertThat(members(Group.difference(some, odd))).containsExactly(4, 0);
          assertThat(members(all.rangeExcl(new int[][] {{0, 9, 10}, {3, 4, 1}})))
              .containsExactly(1, 2, 5);
          assertThat(some.getRank())
              .isEqualTo(ints(1, MPI.UNDEFINED, MPI.UNDEFINED, 2, 0, MPI.UNDEFINED)[rank]);
          assertThat(Group.translateRanks(some, ints(2, 0, MPI.PROC_NULL), odd))
              .containsExactly(1, MPI.UNDEFINED, MPI.PROC_NULL);
          assertThat(
                  ints(
                      Group.compare(odd, all.excl(ints(0, 2, 4))),
                      Group.compare(odd, some),
                      Group.compare(all.incl(ints()), MPI.GROUP_EMPTY)))
              .containsExactly(MPI.SIMILAR, MPI.UNEQUAL, MPI.IDENT);
          assertFails(MPI.ERR_RANK, () -> all.incl(ints(1, 1)));
          assertFails(MPI.ERR_RANK, () -> all.excl(ints(6)));
          assertFails(MPI.ERR_ARG, () -> all.rangeIncl(new int[][] {{0, 3, -1}}));
          some.free();
          assertThat(some.isNull()).isTrue();
          assertFails(MPI.ERR_GROUP, some::getSize);
        });
  }

  @Test
  void splitOrdersByKeyThenByRank() throws Exception {
    run(
        7,
        (world, rank) -> {
          Intracomm part =
              world.split(rank == 6 ? MPI.UNDEFINED : rank % 2, rank == 4 ? Integer.MIN_VALUE : 0);
          assertThat(part.isNull()).isEqualTo(rank == 6);
          if (rank < 6) {
            assertThat(gatherWorldRanks(part))
                .isEqualTo(rank % 2 == 0 ? ints(4, 0, 2) : ints(1, 3, 5));
            assertThat(Comm.compare(part, world)).isEqualTo(MPI.UNEQUAL);
            part.disconnect();
            assertThat(part.isNull()).isTrue();
          }
          assertThat(
                  ints(
                      Comm.compare(world, world),
                      Comm.compare(world, world.clone()),
                      Comm.compare(world, world.split(0, -rank))))
              .containsExactly(MPI.IDENT, MPI.CONGRUENT, MPI.SIMILAR);
          assertThat(gatherWorldRanks(MPI.COMM_SELF)).containsExactly(rank);
        });
  }

  @Test
  void splitByTypeGroupsTheRanksOfANode() throws Exception {
    Ranks.run(
        Simulation.builder().ranks(5).ranksPerNode(2),
        null,
        MPI.THREAD_SINGLE,
        (world, rank) ->
            assertThat(gatherWorldRanks(world.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL)))
                .isEqualTo(IntStream.range(0, 5).filter(other -> other / 2 == rank / 2).toArray()));
  }

  @Test
  void createTakesAllRanksAndCreateGroupOnlyTheMembers() throws Exception {
    run(
        5,
        (world, rank) -> {
          Group chosen = world.getGroup().incl(ints(3, 0, 1));
          boolean member = chosen.getRank() != MPI.UNDEFINED;
          Intracomm made = world.create(chosen);
          assertThat(made.isNull()).isEqualTo(!member);
          if (member) {
            assertThat(gatherWorldRanks(made)).containsExactly(3, 0, 1);
            assertThat(gatherWorldRanks(world.createGroup(chosen, 5))).containsExactly(3, 0, 1);
          }
          assertThat(world.createGroup(MPI.GROUP_EMPTY, 0).isNull()).isTrue();
          assertThat(gatherWorldRanks(world)).containsExactly(0, 1, 2, 3, 4);
        });
  }

  @Test
  void duplicationsInFlightTogetherGetContextsOfTheirOwn() throws Exception {
    run(
        4,
        (world, rank) -> {
          Intracomm twin = world.dup();
          Comm[] copies = new Comm[6];
          for (int i = 0; i < 6; i++) {
            int which = i ^ (rank & 1);
            copies[which] = (which % 2 == 0 ? world : twin).iDup();
          }
          Request.waitAll(Arrays.stream(copies).map(Comm::getRequest).toArray(Request[]::new));
          Request[] sends = new Request[6];
          for (int i = 0; i < 6; i++) {
            sends[i] = copies[i].iSend(ints(i), 1, MPI.INT, (rank + 1) % 4, 0);
          }
          for (int i = 5; i >= 0; i--) {
            int[] value = new int[1];
            copies[i].recv(value, 1, MPI.INT, MPI.ANY_SOURCE, 0);
            assertThat(value).containsExactly(i);
          }
          Request.waitAll(sends);
        });
  }

  @Test
  void aDuplicateInheritsAttributesAndHandlerButNotTheName() throws Exception {
    runReturningErrors(
        2,
        (world, rank) -> {
          assertThat(List.of(world.getName(), MPI.COMM_SELF.getName()))
              .containsExactly("MPI_COMM_WORLD", "MPI_COMM_SELF");
          int key = Comm.createKeyval();
          world.setAttr(key, "of " + rank);
          world.setName("everybody  ");
          Info hints = new Info();
          hints.set("a", "1");
          Intracomm copy = world.dupWithInfo(hints);
          hints.set("b", "2");
          assertThat(copy.getInfo().size()).isEqualTo(1);
          copy.setInfo(hints);
          assertThat(copy.getInfo().get("b")).isEqualTo("2");
          world.deleteAttr(key);
          assertThat(world.getAttr(key)).isNull();
          assertThat(copy.getAttr(key)).isEqualTo("of " + rank);
          assertThat(List.of(world.getName(), copy.getName(), copy.getErrhandler().toString()))
              .containsExactly("everybody", "", "MPI_ERRORS_RETURN");
          assertThat(world.getAttr(MPI.UNIVERSE_SIZE)).isEqualTo(2);
          Comm.freeKeyval(key);
          assertFails(MPI.ERR_KEYVAL, () -> world.setAttr(key, 1));
          assertFails(MPI.ERR_KEYVAL, () -> world.setAttr(MPI.TAG_UB, 1));
          assertFails(MPI.ERR_KEYVAL, () -> world.getAttr(Win.createKeyval()));
        });
  }

  @Test
  void infoKeepsItsKeysInOrder() throws Exception {
    runReturningErrors(
        3,
        (world, rank) -> {
          Info info = new Info();
          info.set("z", "1");
          info.set("a", "2");
          info.set("z", "3");
          Info copy = info.dup().clone();
          info.delete("z");
          assertThat(List.of(copy.getKey(0), copy.get("z"), info.getKey(0)))
              .containsExactly("z", "3", "a");
          assertThat(info.get("z")).isNull();
          assertFails(MPI.ERR_INFO_NOKEY, () -> info.delete("z"));
          assertFails(MPI.ERR_INFO_KEY, () -> info.set("k".repeat(99), "v"));
          assertFails(MPI.ERR_INFO_VALUE, () -> info.set("k", "v".repeat(999)));
          info.free();
          assertThat(info.isNull() && MPI.INFO_NULL.isNull()).isTrue();
          assertFails(MPI.ERR_INFO, info::size);
          assertThat(MPI.INFO_ENV.get("maxprocs")).isEqualTo("3");
        });
  }

  /** Ranks 0 and 1 face ranks 2, 3 and 4. */
  private static Intercomm twoAndThree(Intracomm world, int rank) throws MPIException {
    return world.createIntercomm(world.split(rank < 2 ? 0 : 1, 0), 1, rank < 2 ? 3 : 1, 77);
  }

  @Test
  void anIntercommunicatorAddressesTheOtherGroup() throws Exception {
    run(
        5,
        (world, rank) -> {
          Intercomm inter = twoAndThree(world, rank);
          int[] others = rank < 2 ? ints(2, 3, 4) : ints(0, 1);
          assertThat(inter.isInter() && !world.isInter() && Intercomm.getParent().isNull())
              .isTrue();
          assertThat(members(inter.getRemoteGroup())).isEqualTo(others);
          if (inter.getRank() == 1) {
            int[] value = {rank};
            assertThat(
                    inter.sendRecvReplace(value, 1, MPI.INT, 1, 0, MPI.ANY_SOURCE, 0).getSource())
                .isEqualTo(1);
            assertThat(value).containsExactly(others[1]);
          }
          Intercomm late = inter.iDup();
          late.getRequest().waitFor();
          for (Intercomm copy :
              List.of(late, inter.dup(), inter.clone(), inter.dupWithInfo(MPI.INFO_NULL))) {
            assertThat(gatherWorldRanks(copy)).isEqualTo(others);
            assertThat(Comm.compare(copy, inter)).isEqualTo(MPI.CONGRUENT);
          }
          assertThat(gatherWorldRanks(inter.merge(rank < 2))).containsExactly(2, 3, 4, 0, 1);
          assertThat(gatherWorldRanks(inter.merge(true))).containsExactly(0, 1, 2, 3, 4);
        });
  }

  @Test
  void collectivesOfAnIntercommunicatorCrossBetweenTheGroups() throws Exception {
    run(
        5,
        (world, rank) -> {
          Intercomm inter = twoAndThree(world, rank);
          int peers = inter.getRemoteSize();
          int root = rank == 1 ? MPI.ROOT : rank == 0 ? MPI.PROC_NULL : 1;
          int[] value = {rank};
          inter.barrier();
          inter.bcast(value, 1, MPI.INT, root);
          assertThat(value).containsExactly(rank == 0 ? 0 : 1);
          int[] three = new int[3];
          inter.gather(ints(rank), 1, MPI.INT, three, 1, MPI.INT, root);
          inter.scatterv(three, ints(1, 1, 1), ints(2, 1, 0), MPI.INT, value, 1, MPI.INT, root);
          assertThat(value).containsExactly(ints(0, 1, 4, 3, 2)[rank]);
          inter.reduce(ints(rank), value, 1, MPI.INT, MPI.PROD, root);
          assertThat(value).containsExactly(ints(0, 24, 4, 3, 2)[rank]);
          inter.allReduce(ints(rank), value, 1, MPI.INT, MPI.SUM);
          assertThat(value).containsExactly(rank < 2 ? 9 : 1);
          inter.allToAll(
              ints(10 * rank, 10 * rank + 1, 10 * rank + 2), 1, MPI.INT, three, 1, MPI.INT);
          assertThat(three[peers - 1]).isEqualTo((rank < 2 ? 40 : 10) + inter.getRank());
          inter.allGatherv(ints(rank), 1, MPI.INT, three, ints(1, 1, 1), ints(1, 0, 2), MPI.INT);
          assertThat(three).startsWith(rank < 2 ? ints(3, 2, 4) : ints(1, 0));
          inter.reduceScatterBlock(ints(1, 2, 3, 4, 5, 6), three, peers, MPI.INT, MPI.SUM);
          assertThat(three[0]).isEqualTo(peers * (1 + peers * inter.getRank()));
        });
  }
}
