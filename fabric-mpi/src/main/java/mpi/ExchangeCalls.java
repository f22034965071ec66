package mpi;

import io.jfabric.mpi.collective.Blocks;
import io.jfabric.mpi.collective.Exchanges;
import io.jfabric.mpi.collective.Spreads;
import io.jfabric.mpi.data.Payload;
import org.jspecify.annotations.Nullable;

/** Builds the allgathers and the alltoalls, with those among neighbours. */
final class ExchangeCalls {
  private ExchangeCalls() {}

  /** A null send buffer means that this rank's block is in place. */
  static Collective allGather(
      Collective c,
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    Communicator on = c.communicator();
    Blocks blocks =
        c.outputs(
            recvbuf, on.remote.size(), recvcount, c.agreeOn(recvcount, recvtype), sendbuf == null);
    if (!on.isInter()) {
      return allGather(c, sendbuf, sendcount, sendtype, blocks);
    }
    Payload own = c.input(sendbuf, 0, sendcount, on.layout(sendtype));
    Blocks group =
        on.rank() == 0 ? new Blocks().cut(c.scratch(on.size() * own.bytes()), own.bytes()) : null;
    Spreads.gather(c, own, group, 0, true);
    if (group != null) {
      c.among(on.remote).send(0, group.payload(0));
    }
    RootedCalls.relay(c, 0, blocks.payload(0));
    return c;
  }

  static Collective allGatherv(
      Collective c,
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    Communicator on = c.communicator();
    Blocks blocks =
        c.outputs(
            recvbuf, on.remote.size(), new Spacing(recvcount, displs, recvtype), sendbuf == null);
    if (!on.isInter()) {
      return allGather(c, sendbuf, sendcount, sendtype, blocks);
    }
    Payload own = c.input(sendbuf, 0, sendcount, on.layout(sendtype));
    Spreads.receiveEach(c.among(on.remote), blocks);
    for (int rank = 0; rank < on.remote.size(); rank++) {
      c.send(rank, own);
    }
    return c;
  }

  private static Collective allGather(
      Collective c, @Nullable Object sendbuf, int count, Datatype type, Blocks blocks)
      throws MPIException {
    Payload own =
        sendbuf == null ? null : c.input(sendbuf, 0, count, c.communicator().layout(type));
    Exchanges.allGather(c, own, blocks);
    return c;
  }

  static Collective allToAll(
      Collective c,
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    Communicator on = c.communicator();
    Blocks received = c.outputs(recvbuf, on.remote.size(), recvcount, on.layout(recvtype), false);
    return allToAll(
        c,
        c.inputs(sendbuf, on.remote.size(), sendcount, c.agreeOn(sendcount, sendtype)),
        received);
  }

  static Collective allToAll(
      Collective c,
      @Nullable Object sendbuf,
      Spacing sent,
      @Nullable Object recvbuf,
      Spacing received)
      throws MPIException {
    int peers = c.communicator().remote.size();
    Blocks outputs = c.outputs(recvbuf, peers, received, false);
    return allToAll(c, c.inputs(sendbuf, peers, sent), outputs);
  }

  private static Collective allToAll(Collective c, Blocks sent, Blocks received) {
    if (c.communicator().isInter()) {
      Spreads.receiveEach(c.among(c.communicator().remote), received);
      Spreads.sendEach(c, sent);
    } else {
      Exchanges.allToAll(c, sent, received);
    }
    return c;
  }

  static Collective neighborAllGather(
      Collective c,
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    Blocks received = neighbourOutputs(c, recvbuf, recvcount, recvtype);
    return withNeighbours(
        c, null, c.input(sendbuf, 0, sendcount, c.communicator().layout(sendtype)), received);
  }

  static Collective neighborAllGatherv(
      Collective c,
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      Spacing spacing)
      throws MPIException {
    Blocks received = c.outputs(recvbuf, topology(c).sources().length, spacing, true);
    return withNeighbours(
        c, null, c.input(sendbuf, 0, sendcount, c.communicator().layout(sendtype)), received);
  }

  static Collective neighborAllToAll(
      Collective c,
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    Blocks received = neighbourOutputs(c, recvbuf, recvcount, recvtype);
    Blocks sent =
        c.inputs(
            sendbuf,
            topology(c).destinations().length,
            sendcount,
            c.communicator().layout(sendtype));
    return withNeighbours(c, sent, null, received);
  }

  static Collective neighborAllToAllv(
      Collective c,
      @Nullable Object sendbuf,
      Spacing sent,
      @Nullable Object recvbuf,
      Spacing received)
      throws MPIException {
    Blocks outputs = c.outputs(recvbuf, topology(c).sources().length, received, true);
    return withNeighbours(
        c, c.inputs(sendbuf, topology(c).destinations().length, sent), null, outputs);
  }

  // The blocks of absent neighbours keep their values.
  private static Blocks neighbourOutputs(
      Collective c, @Nullable Object buffer, int count, Datatype type) throws MPIException {
    return c.outputs(
        buffer, topology(c).sources().length, count, c.communicator().layout(type), true);
  }

  private static Collective withNeighbours(
      Collective c, @Nullable Blocks sent, @Nullable Payload same, Blocks received)
      throws MPIException {
    Topology topology = topology(c);
    Exchanges.withNeighbours(
        c,
        topology.sources(),
        topology.destinations(),
        topology.kind() == MPI.CART,
        sent,
        same,
        received);
    return c;
  }

  private static Topology topology(Collective c) throws MPIException {
    return c.communicator().topology(Topology.class, "Cartesian or graph");
  }
}
