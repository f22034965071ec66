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

  /** The same as {@link Comm#Compare}. */
  public static int Compare(Comm comm1, Comm comm2) {
    return Comm.Compare(comm1, comm2);
  }

  /**
   * One communicator for each colour, ordered by key. As in MPJ Express, any number is a colour,
   * {@link MPI#UNDEFINED} too.
   */
  public Intracomm Split(int color, int key) {
    return new Intracomm(holding(Derivations.splitByAnyColour(state(), color, key)));
  }

  /** The communicator of a subgroup; null for other ranks, which must call too. */
  public @Nullable Intracomm Create(Group group) {
    Communicator made = Derivations.createSubgroup(state(), group::members);
    return made == null ? null : new Intracomm(holding(made));
  }

  /** A grid of the first ranks; null for those left over. */
  public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) {
    Communicator made = CartesianTopology.create(state(), dims, periods);
    return made == null ? null : new Cartcomm(holding(made));
  }

  /**
   * A graph of the first ranks, in which {@code index[i]} is where the edges of node {@code i} end;
   * null for those left over.
   */
  public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
    Communicator made = GraphTopology.create(state(), index, edges);
    return made == null ? null : new Graphcomm(holding(made));
  }

  /** Waits until all ranks are here. */
  public void Barrier() {
    RootedCalls.barrier(state().collective("MPI_Barrier")).run();
  }

  /** Gives every rank the root's items. */
  public void Bcast(@Nullable Object buf, int offset, int count, Datatype type, int root) {
    String call = "MPI_Bcast";
    Communicator c = state();
    if (areObjects(type)) {
      ObjectCollectives.broadcast(c, call, () -> type.objects(c, buf, offset, 0, count), root);
    } else {
      RootedCalls.bcast(c.collective(call), c.slice(buf, offset), count, typeOf(type), root).run();
    }
  }

  /** Gives the root a block from each rank. */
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

  /** Gathers blocks that each have their own count and place. */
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
          rank -> recvtype.objects(c, recvbuf, recvoffset, displs[rank], recvcount[rank]),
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

  /** Gives each rank one of the root's blocks. */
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

  /** Scatters blocks that each have their own count and place. */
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
    if (areObjects(recvtype)) {
      ObjectCollectives.scatter(
          c,
          call,
          rank -> sendtype.objects(c, sendbuf, sendoffset, displs[rank], sendcount[rank]),
          () -> recvtype.objects(c, recvbuf, recvoffset, 0, recvcount),
          root);
    } else {
      RootedCalls.scatterv(
              c.collective(call),
              c.slice(sendbuf, sendoffset),
              sendcount,
              displs,
              typeOf(sendtype),
              c.slice(recvbuf, recvoffset),
              recvcount,
              typeOf(recvtype),
              root)
          .run();
    }
  }

  /** Gives every rank a block from each. */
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

  /** Gathers to all, blocks that each have their own count and place. */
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
          rank -> recvtype.objects(c, recvbuf, recvoffset, displs[rank], recvcount[rank]));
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

  /** Sends each rank its own block, and receives one from each. */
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

  /** Exchanges blocks that each have their own count and place. */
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
          rank -> sendtype.objects(c, sendbuf, sendoffset, sdispls[rank], sendcount[rank]),
          rank -> recvtype.objects(c, recvbuf, recvoffset, rdispls[rank], recvcount[rank]));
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

  /** Combines the ranks' items for the root. */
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

  /** Combines the ranks' items for all. */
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

  /** Reduces, and gives each rank so many items of the result. */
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

  /** Combines the items of the ranks up to this one. */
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
