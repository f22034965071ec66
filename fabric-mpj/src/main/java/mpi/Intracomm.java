package mpi;

import static mpi.Datatype.areObjects;
import static mpi.Datatype.typeOf;

import io.jfabric.mpi.call.Derivations;
import io.jfabric.mpi.call.ExchangeCalls;
import io.jfabric.mpi.call.ReductionCalls;
import io.jfabric.mpi.call.RootedCalls;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Spacing;
import io.jfabric.mpi.object.ObjectCollectives;
import io.jfabric.mpi.topology.CartesianTopology;
import io.jfabric.mpi.topology.GraphTopology;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A communicator within one group. New ones keep the ranks in order, whatever {@code reorder} says.
 */
public class Intracomm extends Comm {
  Intracomm(Supplier<Communicator> state) {
    super(state);
  }

  @Override
  public Object clone() {
    return new Intracomm(duplicate());
  }

  /**
   * Compares two communicators ({@code MPI_Comm_compare}).
   *
   * @return {@link MPI#IDENT} if they are one communicator, {@link MPI#CONGRUENT} if they have the
   *     same members in the same order, {@link MPI#SIMILAR} if in another order, and else {@link
   *     MPI#UNEQUAL}
   */
  public static int Compare(Comm comm1, Comm comm2) {
    return Comm.Compare(comm1, comm2);
  }

  /**
   * Divides the ranks into one new communicator for each colour ({@code MPI_Comm_split}).
   * Collective.
   *
   * @param color any number; as in MPJ Express, {@link MPI#UNDEFINED} is a colour too
   * @param key orders the ranks of a colour; equal keys keep their order
   */
  public Intracomm Split(int color, int key) {
    return new Intracomm(holding(Derivations.splitByAnyColour(state(), color, key)));
  }

  /**
   * Creates a communicator for a subgroup ({@code MPI_Comm_create}). All ranks of this communicator
   * call, members or not.
   *
   * @return null at a rank outside the group
   */
  public @Nullable Intracomm Create(Group group) {
    Communicator made = Derivations.createSubgroup(state(), group::members);
    return made == null ? null : new Intracomm(holding(made));
  }

  /**
   * Arranges the first ranks in a Cartesian grid ({@code MPI_Cart_create}). Collective.
   *
   * @param dims the ranks along each dimension; see {@link Cartcomm#Dims_create}
   * @param periods whether each dimension wraps round
   * @param reorder has no effect
   * @return null at a rank that is left over
   */
  public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) {
    Communicator made = CartesianTopology.create(state(), dims, periods);
    return made == null ? null : new Cartcomm(holding(made));
  }

  /**
   * Arranges the first ranks in a graph ({@code MPI_Graph_create}). Collective.
   *
   * @param index for each node, where its neighbours end in {@code edges}
   * @param edges the neighbours of all nodes, end to end
   * @param reorder has no effect
   * @return null at a rank that is left over
   */
  public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
    Communicator made = GraphTopology.create(state(), index, edges);
    return made == null ? null : new Graphcomm(holding(made));
  }

  /** Waits until every rank has entered the barrier ({@code MPI_Barrier}). */
  public void Barrier() {
    RootedCalls.barrier(state().collective("MPI_Barrier")).run();
  }

  /**
   * Copies the root's items to every rank ({@code MPI_Bcast}).
   *
   * @param buf read at the root, and filled elsewhere
   * @param offset the index in the array at which the items start
   */
  public void Bcast(@Nullable Object buf, int offset, int count, Datatype type, int root) {
    String call = "MPI_Bcast";
    Communicator c = state();
    if (areObjects(type)) {
      ObjectCollectives.broadcast(c, call, () -> type.objects(c, buf, offset, 0, count), root);
    } else {
      RootedCalls.bcast(c.collective(call), c.slice(buf, offset), count, typeOf(type), root).run();
    }
  }

  /**
   * Collects a block from each rank at the root, in rank order ({@code MPI_Gather}). The receive
   * arguments matter only at the root. Offsets count array elements.
   *
   * @param recvcount the items from each rank, not their sum
   */
  public void Gather(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root) {
    String call = "MPI_Gather";
    Communicator c = state();
    if (areObjects(sendtype)) {
      ObjectCollectives.gather(
          c,
          call,
          () -> sendtype.objects(c, sendbuf, sendoffset, 0, sendcount),
          rank -> recvtype.objects(c, recvbuf, recvoffset, (long) rank * recvcount, recvcount),
          root);
    } else {
      RootedCalls.gather(
              c.collective(call),
              c.slice(sendbuf, sendoffset),
              sendcount,
              typeOf(sendtype),
              c.slice(recvbuf, recvoffset),
              recvcount,
              typeOf(recvtype),
              root)
          .run();
    }
  }

  /**
   * Collects blocks of varying size at the root ({@code MPI_Gatherv}). The receive arguments matter
   * only at the root. Offsets count array elements.
   *
   * @param recvcount the items from each rank
   * @param displs where each rank's block starts after {@code recvoffset}, in extents of {@code
   *     recvtype}
   */
  public void Gatherv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int[] recvcount,
      int[] displs,
      Datatype recvtype,
      int root) {
    String call = "MPI_Gatherv";
    Communicator c = state();
    if (areObjects(sendtype)) {
      ObjectCollectives.gather(
          c,
          call,
          () -> sendtype.objects(c, sendbuf, sendoffset, 0, sendcount),
          recvtype.blocks(c, recvbuf, recvoffset, recvcount, displs),
          root);
    } else {
      RootedCalls.gatherv(
              c.collective(call),
              c.slice(sendbuf, sendoffset),
              sendcount,
              typeOf(sendtype),
              c.slice(recvbuf, recvoffset),
              recvcount,
              displs,
              typeOf(recvtype),
              root)
          .run();
    }
  }

  /**
   * Gives each rank one of the root's blocks, in rank order ({@code MPI_Scatter}). The send
   * arguments matter only at the root. Offsets count array elements.
   *
   * @param sendcount the items for each rank, not their sum
   */
  public void Scatter(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root) {
    String call = "MPI_Scatter";
    Communicator c = state();
    if (areObjects(recvtype)) {
      ObjectCollectives.scatter(
          c,
          call,
          rank -> sendtype.objects(c, sendbuf, sendoffset, (long) rank * sendcount, sendcount),
          () -> recvtype.objects(c, recvbuf, recvoffset, 0, recvcount),
          root);
    } else {
      RootedCalls.scatter(
              c.collective(call),
              c.slice(sendbuf, sendoffset),
              sendcount,
              typeOf(sendtype),
              c.slice(recvbuf, recvoffset),
              recvcount,
              typeOf(recvtype),
              root)
          .run();
    }
  }

  /**
   * Gives each rank one of the root's blocks, which vary in size ({@code MPI_Scatterv}). The send
   * arguments matter only at the root. Offsets count array elements.
   *
   * @param sendcount the items for each rank
   * @param displs where each rank's block starts after {@code sendoffset}, in extents of {@code
   *     sendtype}
   */
  public void Scatterv(
      @Nullable Object sendbuf,
      int sendoffset,
      int[] sendcount,
      int[] displs,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root) {
    String call = "MPI_Scatterv";
    Communicator c = state();
    int items = Datatype.room(recvbuf, recvoffset, recvcount, recvtype);
    if (areObjects(recvtype)) {
      ObjectCollectives.scatter(
          c,
          call,
          sendtype.blocks(c, sendbuf, sendoffset, sendcount, displs),
          () -> recvtype.objects(c, recvbuf, recvoffset, 0, items),
          root);
    } else {
      RootedCalls.scatterv(
              c.collective(call),
              c.slice(sendbuf, sendoffset),
              sendcount,
              displs,
              typeOf(sendtype),
              c.slice(recvbuf, recvoffset),
              items,
              typeOf(recvtype),
              root)
          .run();
    }
  }

  /**
   * Collects a block from each rank at every rank, in rank order ({@code MPI_Allgather}). Offsets
   * count array elements.
   *
   * @param recvcount the items from each rank, not their sum
   */
  public void Allgather(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype) {
    String call = "MPI_Allgather";
    Communicator c = state();
    if (areObjects(sendtype)) {
      ObjectCollectives.allGather(
          c,
          call,
          () -> sendtype.objects(c, sendbuf, sendoffset, 0, sendcount),
          rank -> recvtype.objects(c, recvbuf, recvoffset, (long) rank * recvcount, recvcount));
    } else {
      ExchangeCalls.allGather(
              c.collective(call),
              c.slice(sendbuf, sendoffset),
              sendcount,
              typeOf(sendtype),
              c.slice(recvbuf, recvoffset),
              recvcount,
              typeOf(recvtype))
          .run();
    }
  }

  /**
   * Collects blocks of varying size at every rank ({@code MPI_Allgatherv}). Offsets count array
   * elements.
   *
   * @param recvcount the items from each rank
   * @param displs where each rank's block starts after {@code recvoffset}, in extents of {@code
   *     recvtype}
   */
  public void Allgatherv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int[] recvcount,
      int[] displs,
      Datatype recvtype) {
    String call = "MPI_Allgatherv";
    Communicator c = state();
    if (areObjects(sendtype)) {
      ObjectCollectives.allGather(
          c,
          call,
          () -> sendtype.objects(c, sendbuf, sendoffset, 0, sendcount),
          recvtype.blocks(c, recvbuf, recvoffset, recvcount, displs));
    } else {
      ExchangeCalls.allGatherv(
              c.collective(call),
              c.slice(sendbuf, sendoffset),
              sendcount,
              typeOf(sendtype),
              c.slice(recvbuf, recvoffset),
              recvcount,
              displs,
              typeOf(recvtype))
          .run();
    }
  }

  /**
   * Sends a separate block to each rank, and receives one from each ({@code MPI_Alltoall}). Both
   * buffers hold their blocks in rank order. Offsets count array elements.
   *
   * @param sendcount the items for each rank, not their sum
   * @param recvcount the items from each rank
   */
  public void Alltoall(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype) {
    String call = "MPI_Alltoall";
    Communicator c = state();
    if (areObjects(sendtype)) {
      ObjectCollectives.allToAll(
          c,
          call,
          rank -> sendtype.objects(c, sendbuf, sendoffset, (long) rank * sendcount, sendcount),
          rank -> recvtype.objects(c, recvbuf, recvoffset, (long) rank * recvcount, recvcount));
    } else {
      ExchangeCalls.allToAll(
              c.collective(call),
              c.slice(sendbuf, sendoffset),
              sendcount,
              typeOf(sendtype),
              c.slice(recvbuf, recvoffset),
              recvcount,
              typeOf(recvtype))
          .run();
    }
  }

  /**
   * Exchanges blocks of varying size between all ranks ({@code MPI_Alltoallv}). Offsets count array
   * elements.
   *
   * @param sendcount the items for each rank
   * @param sdispls where each rank's block starts after {@code sendoffset}, in extents of {@code
   *     sendtype}
   * @param recvcount the items from each rank
   * @param rdispls where each rank's block starts after {@code recvoffset}, in extents of {@code
   *     recvtype}
   */
  public void Alltoallv(
      @Nullable Object sendbuf,
      int sendoffset,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype) {
    String call = "MPI_Alltoallv";
    Communicator c = state();
    if (areObjects(sendtype)) {
      ObjectCollectives.allToAll(
          c,
          call,
          sendtype.blocks(c, sendbuf, sendoffset, sendcount, sdispls),
          recvtype.blocks(c, recvbuf, recvoffset, recvcount, rdispls));
    } else {
      ExchangeCalls.allToAll(
              c.collective(call),
              c.slice(sendbuf, sendoffset),
              new Spacing(sendcount, sdispls, typeOf(sendtype)),
              c.slice(recvbuf, recvoffset),
              new Spacing(recvcount, rdispls, typeOf(recvtype)))
          .run();
    }
  }

  /**
   * Combines the ranks' items element by element, and gives the root the result ({@code
   * MPI_Reduce}). Offsets count array elements.
   *
   * @param recvbuf takes the result at the root; may be null elsewhere
   * @param op for objects, one that was made of a {@link User_function}
   */
  public void Reduce(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op,
      int root) {
    String call = "MPI_Reduce";
    Communicator c = state();
    if (areObjects(datatype)) {
      ObjectCollectives.reduce(
          c,
          call,
          () -> datatype.objects(c, sendbuf, sendoffset, 0, count),
          () -> datatype.objects(c, recvbuf, recvoffset, 0, count),
          op.onObjects(c, datatype),
          root);
    } else {
      ReductionCalls.reduce(
              c.collective(call),
              c.slice(sendbuf, sendoffset),
              c.slice(recvbuf, recvoffset),
              count,
              typeOf(datatype),
              op.on(datatype),
              root)
          .run();
    }
  }

  /**
   * Combines the ranks' items element by element, and gives every rank the result ({@code
   * MPI_Allreduce}). Offsets count array elements.
   *
   * @param op for objects, one that was made of a {@link User_function}
   */
  public void Allreduce(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op) {
    Communicator c = state();
    if (areObjects(datatype)) {
      ObjectCollectives.allReduce(
          c,
          "MPI_Allreduce",
          () -> datatype.objects(c, sendbuf, sendoffset, 0, count),
          () -> datatype.objects(c, recvbuf, recvoffset, 0, count),
          op.onObjects(c, datatype));
    } else {
      ReductionCalls.runAllReduce(
          c,
          c.slice(sendbuf, sendoffset),
          c.slice(recvbuf, recvoffset),
          count,
          typeOf(datatype),
          op.on(datatype));
    }
  }

  /**
   * Combines the ranks' items, and gives each rank its part of the result ({@code
   * MPI_Reduce_scatter}). Offsets count array elements.
   *
   * @param sendbuf as many operands as the counts add up to
   * @param recvcounts the items in each rank's part, the same array on all ranks
   * @param op for objects, one that was made of a {@link User_function}
   */
  public void Reduce_scatter(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      Datatype datatype,
      Op op) {
    String call = "MPI_Reduce_scatter";
    Communicator c = state();
    if (areObjects(datatype)) {
      Arrays.stream(c.entries(recvcounts, c.size(), "the array of counts"), 0, c.size())
          .forEach(c::checkCount);
      ObjectCollectives.reduceScatter(
          c,
          call,
          () ->
              datatype.objects(
                  c, sendbuf, sendoffset, 0, Arrays.stream(recvcounts, 0, c.size()).sum()),
          () -> datatype.objects(c, recvbuf, recvoffset, 0, recvcounts[c.rank()]),
          op.onObjects(c, datatype),
          Arrays.stream(recvcounts, 0, c.rank()).sum());
    } else {
      ReductionCalls.reduceScatter(
              c.collective(call),
              c.slice(sendbuf, sendoffset),
              c.slice(recvbuf, recvoffset),
              recvcounts,
              typeOf(datatype),
              op.on(datatype))
          .run();
    }
  }

  /**
   * Combines the items of the ranks from 0 up to and including this one ({@code MPI_Scan}). Offsets
   * count array elements.
   *
   * @param op for objects, one that was made of a {@link User_function}
   */
  public void Scan(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op) {
    String call = "MPI_Scan";
    Communicator c = state();
    if (areObjects(datatype)) {
      ObjectCollectives.scan(
          c,
          call,
          () -> datatype.objects(c, sendbuf, sendoffset, 0, count),
          () -> datatype.objects(c, recvbuf, recvoffset, 0, count),
          op.onObjects(c, datatype));
    } else {
      ReductionCalls.scan(
              c.collective(call),
              c.slice(sendbuf, sendoffset),
              c.slice(recvbuf, recvoffset),
              count,
              typeOf(datatype),
              op.on(datatype))
          .run();
    }
  }
}
