package io.jfabric.mpi.call;

import io.jfabric.mpi.collective.Blocks;
import io.jfabric.mpi.collective.Spreads;
import io.jfabric.mpi.comm.Collective;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.comm.Spacing;
import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.TypeMap;
import org.jspecify.annotations.Nullable;

/**
 * Builds the barrier, broadcast, gather and scatter. At the root of an intracommunicator, a null
 * for its own block's buffer means that the block is in place.
 */
public final class RootedCalls {
  private RootedCalls() {}

  public static Collective barrier(Collective c) {
    Spreads.barrier(c.among(c.communicator().everybody));
    return c;
  }

  public static Collective bcast(
      Collective c, @Nullable Object buf, int count, DatatypeState type, int root) {
    Communicator on = c.communicator();
    boolean isRoot = c.rootedAt(root);
    if (root == Constants.PROC_NULL) {
      return c;
    }
    TypeMap layout = c.agreeOn(count, type);
    Payload data = isRoot ? c.input(buf, 0, count, layout) : c.output(buf, 0, count, layout, false);
    if (!on.isInter()) {
      Spreads.broadcast(c, data, root);
    } else if (isRoot) {
      c.among(on.remote).send(0, data);
    } else {
      relay(c, root, data);
    }
    return c;
  }

  /** Has rank 0 of this group receive from the other group, and share what it gets. */
  static void relay(Collective c, int remoteSource, Payload data) {
    Communicator on = c.communicator();
    if (on.rank() == 0) {
      c.among(on.remote).receive(remoteSource, data);
      c.endRound();
    }
    Spreads.broadcast(c.among(on.local), data, 0);
  }

  public static Collective gather(
      Collective c, @Nullable Object buf, int count, DatatypeState type, int root) {
    return gather(c, c.rootedAt(root) ? null : buf, count, type, buf, count, type, root);
  }

  public static Collective gather(
      Collective c,
      @Nullable Object sendbuf,
      int sendcount,
      DatatypeState sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      DatatypeState recvtype,
      int root) {
    Blocks blocks = null;
    if (c.rootedAt(root)) {
      blocks =
          c.outputs(recvbuf, peers(c), recvcount, c.agreeOn(recvcount, recvtype), sendbuf == null);
    } else if (root != Constants.PROC_NULL) {
      c.agreeOn(sendcount, sendtype);
    }
    return gather(c, sendbuf, sendcount, sendtype, blocks, root, true);
  }

  public static Collective gatherv(
      Collective c,
      @Nullable Object sendbuf,
      int sendcount,
      DatatypeState sendtype,
      @Nullable Object recvbuf,
      int @Nullable [] recvcount,
      int @Nullable [] displs,
      DatatypeState recvtype,
      int root) {
    Blocks blocks =
        c.rootedAt(root)
            ? c.outputs(
                recvbuf, peers(c), new Spacing(recvcount, displs, recvtype), sendbuf == null)
            : null;
    return gather(c, sendbuf, sendcount, sendtype, blocks, root, false);
  }

  private static Collective gather(
      Collective c,
      @Nullable Object sendbuf,
      int count,
      DatatypeState type,
      @Nullable Blocks blocks,
      int root,
      boolean equal) {
    Communicator on = c.communicator();
    Payload own =
        hasOwnBlock(sendbuf, blocks != null, root)
            ? c.input(sendbuf, 0, count, on.layout(type))
            : null;
    if (!on.isInter()) {
      Spreads.gather(c, own, blocks, root, equal);
    } else if (blocks != null) {
      Spreads.receiveEach(c.among(on.remote), blocks);
    } else if (own != null) {
      c.among(on.remote).send(root, own);
    }
    return c;
  }

  public static Collective scatter(
      Collective c, @Nullable Object buf, int count, DatatypeState type, int root) {
    return scatter(c, buf, count, type, c.rootedAt(root) ? null : buf, count, type, root);
  }

  public static Collective scatter(
      Collective c,
      @Nullable Object sendbuf,
      int sendcount,
      DatatypeState sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      DatatypeState recvtype,
      int root) {
    boolean isRoot = c.rootedAt(root);
    Payload own = ownOutput(c, recvbuf, recvcount, recvtype, isRoot, root);
    Blocks blocks = null;
    if (isRoot) {
      blocks = c.inputs(sendbuf, peers(c), sendcount, c.agreeOn(sendcount, sendtype));
    } else if (own != null) {
      c.agreeOn(recvcount, recvtype);
    }
    return scatter(c, blocks, own, root, true);
  }

  public static Collective scatterv(
      Collective c,
      @Nullable Object sendbuf,
      int @Nullable [] sendcount,
      int @Nullable [] displs,
      DatatypeState sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      DatatypeState recvtype,
      int root) {
    boolean isRoot = c.rootedAt(root);
    Payload own = ownOutput(c, recvbuf, recvcount, recvtype, isRoot, root);
    Blocks blocks =
        isRoot ? c.inputs(sendbuf, peers(c), new Spacing(sendcount, displs, sendtype)) : null;
    return scatter(c, blocks, own, root, false);
  }

  private static Collective scatter(
      Collective c, @Nullable Blocks blocks, @Nullable Payload own, int root, boolean equal) {
    Communicator on = c.communicator();
    if (!on.isInter()) {
      Spreads.scatter(c, blocks, own, root, equal);
    } else if (blocks != null) {
      Spreads.sendEach(c.among(on.remote), blocks);
    } else if (own != null) {
      c.among(on.remote).receive(root, own);
    }
    return c;
  }

  private static @Nullable Payload ownOutput(
      Collective c,
      @Nullable Object buffer,
      int count,
      DatatypeState type,
      boolean isRoot,
      int root) {
    return hasOwnBlock(buffer, isRoot, root)
        ? c.output(buffer, 0, count, c.communicator().layout(type), false)
        : null;
  }

  /**
   * The roots {@link Constants#ROOT} and {@link Constants#PROC_NULL} mark the group that has no
   * blocks of its own.
   */
  private static boolean hasOwnBlock(@Nullable Object buffer, boolean isRoot, int root) {
    return root >= 0 && (buffer != null || !isRoot);
  }

  private static int peers(Collective c) {
    return c.communicator().remote.size();
  }
}
