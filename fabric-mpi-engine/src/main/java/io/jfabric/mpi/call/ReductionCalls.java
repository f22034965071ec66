package io.jfabric.mpi.call;

import io.jfabric.mpi.collective.Butterfly;
import io.jfabric.mpi.collective.PartialReductions;
import io.jfabric.mpi.comm.Collective;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.comm.OpState;
import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.engine.Traffic;
import org.jspecify.annotations.Nullable;

/** Builds the reductions. A null send buffer means that the input is in the receive buffer. */
public final class ReductionCalls {
  private ReductionCalls() {}

  public static Collective reduce(
      Collective c,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      DatatypeState type,
      OpState op,
      int root) {
    Communicator on = c.communicator();
    boolean isRoot = c.rootedAt(root);
    if (root == Constants.PROC_NULL) {
      return c;
    }
    TypeMap layout = prepare(c, count, type, op);
    if (root == Constants.ROOT) {
      c.among(on.remote).receive(0, c.output(recvbuf, 0, count, layout, false));
    } else if (isRoot) {
      Payload out = c.output(recvbuf, 0, count, layout, isInPlace(sendbuf, recvbuf));
      Butterfly.reduce(c, input(c, sendbuf, recvbuf, count, layout, out), out, root);
    } else {
      Payload in = c.input(sendbuf == null ? recvbuf : sendbuf, 0, count, layout);
      if (on.isInter()) {
        reduceToOtherGroup(c, in, root);
      } else {
        Butterfly.reduce(c, in, c.scratch(in.bytes()), root);
      }
    }
    return c;
  }

  /** A blocking allreduce. */
  public static void runAllReduce(
      Communicator on,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      DatatypeState type,
      OpState op) {
    allReduce(on.collective("MPI_Allreduce"), sendbuf, recvbuf, count, type, op).run();
  }

  public static Collective allReduce(
      Collective c,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      DatatypeState type,
      OpState op) {
    TypeMap layout = prepare(c, count, type, op);
    Payload out = c.output(recvbuf, 0, count, layout, isInPlace(sendbuf, recvbuf));
    Payload in = input(c, sendbuf, recvbuf, count, layout, out);
    if (c.communicator().isInter()) {
      reduceToOtherGroup(c, in, 0);
      RootedCalls.relay(c, 0, out);
    } else {
      Butterfly.allReduce(c, in, out);
    }
    return c;
  }

  public static Collective reduceScatter(
      Collective c,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int[] recvcounts,
      DatatypeState type,
      OpState op) {
    Communicator on = c.communicator();
    int[] counts = on.entries(recvcounts, on.size(), "the array of counts");
    long total = 0;
    for (int rank = 0; rank < on.size(); rank++) {
      on.checkCount(counts[rank]);
      total += counts[rank];
    }
    c.reduceWith(op, type);
    return reduceScatter(c, sendbuf, recvbuf, counts, counts[on.rank()], total, on.layout(type));
  }

  public static Collective reduceScatterBlock(
      Collective c,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      DatatypeState type,
      OpState op) {
    return reduceScatter(
        c, sendbuf, recvbuf, null, count, (long) count * c.size(), prepare(c, count, type, op));
  }

  private static Collective reduceScatter(
      Collective c,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int @Nullable [] counts,
      int own,
      long total,
      TypeMap layout) {
    Communicator on = c.communicator();
    Payload out = c.output(recvbuf, 0, own, layout, false);
    Payload in = c.input(sendbuf == null ? recvbuf : sendbuf, 0, total, layout);
    if (!on.isInter()) {
      PartialReductions.reduceScatter(c, in, out, counts, layout.size());
      return c;
    }
    Payload theirs = c.scratch(in.bytes());
    reduceToOtherGroup(c, in, 0);
    RootedCalls.relay(c, 0, theirs);
    c.copy(
        theirs,
        PartialReductions.blockStart(on.rank(), counts, layout.size(), out.bytes()),
        out,
        0,
        out.bytes());
    return c;
  }

  public static Collective scan(
      Collective c,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      DatatypeState type,
      OpState op) {
    TypeMap layout = prepare(c, count, type, op);
    Payload out = c.output(recvbuf, 0, count, layout, isInPlace(sendbuf, recvbuf));
    PartialReductions.scan(c, input(c, sendbuf, recvbuf, count, layout, out), out);
    return c;
  }

  public static Collective exScan(
      Collective c,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      DatatypeState type,
      OpState op) {
    TypeMap layout = prepare(c, count, type, op);
    Payload out = c.output(recvbuf, 0, c.me() == 0 ? 0 : count, layout, false);
    PartialReductions.exclusiveScan(
        c, c.input(sendbuf == null ? recvbuf : sendbuf, 0, count, layout), out);
    return c;
  }

  public static void reduceLocal(
      Communicator self,
      @Nullable Object inBuf,
      @Nullable Object inOutBuf,
      int count,
      DatatypeState type,
      OpState op) {
    Collective c = self.collective("MPI_Reduce_local");
    TypeMap layout = prepare(c, count, type, op);
    Payload out = c.output(inOutBuf, 0, count, layout, true);
    c.reduce(c.input(inBuf, 0, count, layout), 0, out, 0, out, 0, out.bytes());
    c.runApart(self.channel, Traffic.SUBGROUP, 0);
  }

  private static void reduceToOtherGroup(Collective c, Payload in, int remoteRank) {
    Payload result = c.scratch(in.bytes());
    Butterfly.reduce(c, in, result, 0);
    if (c.me() == 0) {
      c.among(c.communicator().remote).send(remoteRank, result);
    }
  }

  private static TypeMap prepare(Collective c, int count, DatatypeState type, OpState op) {
    TypeMap layout = c.agreeOn(count, type);
    c.reduceWith(op, type);
    return layout;
  }

  private static Payload input(
      Collective c,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      TypeMap layout,
      Payload out) {
    return isInPlace(sendbuf, recvbuf) ? out : c.input(sendbuf, 0, count, layout);
  }

  private static boolean isInPlace(@Nullable Object sendbuf, @Nullable Object recvbuf) {
    return sendbuf == null || sendbuf == recvbuf;
  }
}
