package io.jfabric.mpi.call;

import io.jfabric.mpi.collective.Blocks;
import io.jfabric.mpi.collective.Exchanges;
import io.jfabric.mpi.collective.Spreads;
import io.jfabric.mpi.comm.Collective;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.comm.Spacing;
import io.jfabric.mpi.comm.Topology;
import io.jfabric.mpi.data.Payload;
import org.jspecify.annotations.Nullable;

/** Builds the allgathers and the alltoalls, with those among neighbours. */
public final class ExchangeCalls {
  private ExchangeCalls() {}

  /** A null send buffer means that this rank's block is in place. */
  public static Collective allGather(
      Collective c,
      @Nullable Object sendbuf,
      int sendcount,
      DatatypeState sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      DatatypeState recvtype) {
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

  public static Collective allGatherv(
      Collective c,
      @Nullable Object sendbuf,
      int sendcount,
      DatatypeState sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      DatatypeState recvtype) {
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
      Collective c, @Nullable Object sendbuf, int count, DatatypeState type, Blocks blocks) {
    Payload own =
        sendbuf == null ? null : c.input(sendbuf, 0, count, c.communicator().layout(type));
    Exchanges.allGather(c, own, blocks);
    return c;
  }

  public static Collective allToAll(
      Collective c,
      @Nullable Object sendbuf,
      int sendcount,
      DatatypeState sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      DatatypeState recvtype) {
    Communicator on = c.communicator();
    Blocks received = c.outputs(recvbuf, on.remote.size(), recvcount, on.layout(recvtype), false);
    return allToAll(
        c,
        c.inputs(sendbuf, on.remote.size(), sendcount, c.agreeOn(sendcount, sendtype)),
        received);
  }

  public static Collective allToAll(
      Collective c,
      @Nullable Object sendbuf,
      Spacing sent,
      @Nullable Object recvbuf,
      Spacing received) {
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

  public static Collective neighborAllGather(
      Collective c,
      @Nullable Object sendbuf,
      int sendcount,
      DatatypeState sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      DatatypeState recvtype) {
    Blocks received = neighbourOutputs(c, recvbuf, recvcount, recvtype);
    return withNeighbours(
        c, null, c.input(sendbuf, 0, sendcount, c.communicator().layout(sendtype)), received);
  }

  public static Collective neighborAllGatherv(
      Collective c,
      @Nullable Object sendbuf,
      int sendcount,
      DatatypeState sendtype,
      @Nullable Object recvbuf,
      Spacing spacing) {
    Blocks received = c.outputs(recvbuf, topology(c).sources().length, spacing, true);
    return withNeighbours(
        c, null, c.input(sendbuf, 0, sendcount, c.communicator().layout(sendtype)), received);
  }

  public static Collective neighborAllToAll(
      Collective c,
      @Nullable Object sendbuf,
      int sendcount,
      DatatypeState sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      DatatypeState recvtype) {
    Blocks received = neighbourOutputs(c, recvbuf, recvcount, recvtype);
    Blocks sent =
        c.inputs(
            sendbuf,
            topology(c).destinations().length,
            sendcount,
            c.communicator().layout(sendtype));
    return withNeighbours(c, sent, null, received);
  }

  public static Collective neighborAllToAllv(
      Collective c,
      @Nullable Object sendbuf,
      Spacing sent,
      @Nullable Object recvbuf,
      Spacing received) {
    Blocks outputs = c.outputs(recvbuf, topology(c).sources().length, received, true);
    return withNeighbours(
        c, c.inputs(sendbuf, topology(c).destinations().length, sent), null, outputs);
  }

  // The blocks of absent neighbours keep their values.
  private static Blocks neighbourOutputs(
      Collective c, @Nullable Object buffer, int count, DatatypeState type) {
    return c.outputs(
        buffer, topology(c).sources().length, count, c.communicator().layout(type), true);
  }

  private static Collective withNeighbours(
      Collective c, @Nullable Blocks sent, @Nullable Payload same, Blocks received) {
    Topology topology = topology(c);
    Exchanges.withNeighbours(
        c,
        topology.sources(),
        topology.destinations(),
        topology.kind() == Constants.CART,
        sent,
        same,
        received);
    return c;
  }

  private static Topology topology(Collective c) {
    return c.communicator().topology(Topology.class, "Cartesian or graph");
  }
}
