package io.jfabric.mpi.call;

import io.jfabric.choice.Chooser;
import io.jfabric.mpi.comm.BufferWatch;
import io.jfabric.mpi.comm.Checks;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.PersistentRequest;
import io.jfabric.mpi.comm.RequestState;
import io.jfabric.mpi.comm.StatusState;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import io.jfabric.mpi.engine.Label;
import io.jfabric.mpi.engine.Transfer;
import org.jspecify.annotations.Nullable;

/** Checks and starts sends, receives and probes. */
public final class PointToPoint {
  /** The send modes. A ready send is a standard one. */
  public enum SendMode {
    STANDARD,
    SYNCHRONOUS,
    BUFFERED
  }

  private PointToPoint() {}

  public static void send(
      Communicator c,
      String call,
      SendMode mode,
      @Nullable Object buffer,
      int count,
      DatatypeState type,
      int dest,
      int tag) {
    TypeMap layout = c.layout(type);
    c.engine.enter(call, bytesOf(dest, count, layout));
    try {
      Transfer send = startSend(c, call, mode, buffer, count, layout, dest, tag, false);
      if (send != null) {
        c.complete(send, null);
      }
    } finally {
      c.engine.exit();
    }
  }

  public static RequestState iSend(
      Communicator c,
      String call,
      SendMode mode,
      @Nullable Object buffer,
      int count,
      DatatypeState type,
      int dest,
      int tag) {
    TypeMap layout = c.layout(type);
    c.engine.enter(call, bytesOf(dest, count, layout));
    try {
      boolean staged = c.owner.stagesNonblockingCalls;
      RequestState request =
          new RequestState(c, startSend(c, call, mode, buffer, count, layout, dest, tag, staged));
      if (c.engine.isObserved()) {
        Label label = new Label(call, Label.Role.DEST, dest, tag, c.channel);
        request.track(label);
        watch(c, request, label, buffer, count, layout);
      }
      return request;
    } finally {
      c.engine.exit();
    }
  }

  public static PersistentRequest sendInit(
      Communicator c,
      String call,
      SendMode mode,
      @Nullable Object buffer,
      int count,
      DatatypeState type,
      int dest,
      int tag) {
    TypeMap layout = c.layout(type);
    checkDestination(c, dest, tag);
    c.view(buffer, 0, itemsFor(dest, count), layout, false);
    Label label = new Label(call, Label.Role.DEST, dest, tag, c.channel);
    return new PersistentRequest(
            c,
            label,
            request -> {
              boolean staged = c.owner.stagesNonblockingCalls;
              Transfer send = startSend(c, call, mode, buffer, count, layout, dest, tag, staged);
              watch(c, request, label, buffer, count, layout);
              return send;
            })
        .carrying(bytesOf(dest, count, layout));
  }

  private static void watch(
      Communicator c,
      RequestState request,
      Label label,
      @Nullable Object buffer,
      int count,
      TypeMap type) {
    Checks checks = c.owner.checks;
    if (checks != null && label.peer() != Constants.PROC_NULL) {
      checks.sending(
          request, new BufferWatch(label, c.view(buffer, 0, count, type, false), count, type));
    }
  }

  /** Returns null if the send is over already. */
  private static @Nullable Transfer startSend(
      Communicator c,
      String call,
      SendMode mode,
      @Nullable Object buffer,
      int count,
      TypeMap type,
      int dest,
      int tag,
      boolean staged) {
    checkDestination(c, dest, tag);
    if (dest == Constants.PROC_NULL) {
      c.checkCount(count);
      return null;
    }
    View view = c.view(buffer, 0, count, type, false);
    if (mode == SendMode.BUFFERED) {
      c.owner.bufferedSends.send(c, call, view, count, type, dest, tag);
      return null;
    }
    Transfer.Mode kind =
        mode == SendMode.SYNCHRONOUS ? Transfer.Mode.SYNCHRONOUS_SEND : Transfer.Mode.SEND;
    Transfer send = c.transfer(type, false);
    if (staged) {
      send.payload().bind(view, 0, count, type).load().detach();
      send.start(call, kind, c.channel, dest, tag);
    } else {
      send.start(call, kind, c.channel, dest, tag, view, count, type);
    }
    if (send.hasSucceeded()) {
      send.recycle();
      return null;
    }
    return send;
  }

  public static StatusState receive(
      Communicator c, @Nullable Object buffer, int count, DatatypeState type, int source, int tag) {
    TypeMap layout = c.layout(type);
    c.engine.enter("MPI_Recv", bytesOf(source, count, layout));
    try {
      StatusState status = new StatusState();
      c.complete(startReceive(c, "MPI_Recv", buffer, count, layout, source, tag), status);
      return status;
    } finally {
      c.engine.exit();
    }
  }

  public static RequestState iReceive(
      Communicator c, @Nullable Object buffer, int count, DatatypeState type, int source, int tag) {
    TypeMap layout = c.layout(type);
    c.engine.enter("MPI_Irecv", bytesOf(source, count, layout));
    try {
      return RequestState.of(c, startLater(c, "MPI_Irecv", buffer, count, layout, source, tag));
    } finally {
      c.engine.exit();
    }
  }

  public static PersistentRequest receiveInit(
      Communicator c, @Nullable Object buffer, int count, DatatypeState type, int source, int tag) {
    String call = "MPI_Recv_init";
    TypeMap layout = c.layout(type);
    receiveView(c, buffer, count, layout, source, tag);
    Label label = new Label(call, Label.Role.SOURCE, source, tag, c.channel);
    return new PersistentRequest(
            c, label, _ -> startLater(c, call, buffer, count, layout, source, tag))
        .carrying(bytesOf(source, count, layout));
  }

  /** Starts a receive that a later call completes. */
  private static Transfer startLater(
      Communicator c,
      String call,
      @Nullable Object buffer,
      int count,
      TypeMap type,
      int source,
      int tag) {
    Checks checks = c.owner.checks;
    boolean staged = c.owner.stagesNonblockingCalls;
    if ((checks == null && !staged) || itemsFor(source, count) <= 0 || type.size() == 0) {
      return startReceive(c, call, buffer, count, type, source, tag);
    }
    View view = receiveView(c, buffer, count, type, source, tag);
    boolean withholds = checks != null && c.engine.tools().withholdsReceives();
    Transfer receive = c.transfer(type, true);
    if (withholds || staged) {
      receive.payload().bindStaged(view, count, type);
    } else {
      receive.payload().bind(view, 0, count, type);
    }
    receive.start(call, Transfer.Mode.RECEIVE, c.channel, source, tag);
    if (checks != null) {
      checks.receives.begin(receive, view, count, type, withholds);
    }
    return receive;
  }

  private static long bytesOf(int peer, int count, TypeMap type) {
    return peer == Constants.PROC_NULL ? 0 : count * type.size();
  }

  private static Transfer startReceive(
      Communicator c,
      String call,
      @Nullable Object buffer,
      int count,
      TypeMap type,
      int source,
      int tag) {
    View view = receiveView(c, buffer, count, type, source, tag);
    return c.transfer(type, true)
        .start(
            call,
            Transfer.Mode.RECEIVE,
            c.channel,
            source,
            tag,
            view,
            itemsFor(source, count),
            type);
  }

  private static View receiveView(
      Communicator c, @Nullable Object buffer, int count, TypeMap type, int source, int tag) {
    checkSource(c, source, tag);
    return c.view(buffer, 0, itemsFor(source, count), type, true);
  }

  /**
   * Nothing goes to or comes from {@link Constants#PROC_NULL}, but a negative count is still wrong.
   */
  private static int itemsFor(int peer, int count) {
    return peer == Constants.PROC_NULL ? Math.min(count, 0) : count;
  }

  /** The buffers may overlap, which is all that a send-receive-replace needs. */
  public static StatusState sendReceive(
      Communicator c,
      String call,
      @Nullable Object sendBuffer,
      int sendCount,
      DatatypeState sendType,
      int dest,
      int sendTag,
      @Nullable Object receiveBuffer,
      int receiveCount,
      DatatypeState receiveType,
      int source,
      int receiveTag) {
    c.engine.enter(
        call,
        bytesOf(dest, sendCount, c.layout(sendType))
            + bytesOf(source, receiveCount, c.layout(receiveType)));
    try {
      checkDestination(c, dest, sendTag);
      TypeMap sent = c.layout(sendType);
      int items = itemsFor(dest, sendCount);
      View view = c.view(sendBuffer, 0, items, sent, false);
      TypeMap received = c.layout(receiveType);
      View into = receiveView(c, receiveBuffer, receiveCount, received, source, receiveTag);
      Transfer receive = c.transfer(received, true);
      receive.payload().bind(into, 0, itemsFor(source, receiveCount), received);
      Transfer send = null;
      if (dest != Constants.PROC_NULL) {
        send = c.transfer(sent, false);
        send.payload().bind(view, 0, items, sent).load().detachFrom(receive.payload());
        send.start(call, Transfer.Mode.SEND, c.channel, dest, sendTag);
      }
      receive.start(call, Transfer.Mode.RECEIVE, c.channel, source, receiveTag).await();
      StatusState status = new StatusState();
      try {
        if (send != null) {
          c.complete(send, null);
        }
      } finally {
        c.complete(receive, status);
      }
      return status;
    } finally {
      c.engine.exit();
    }
  }

  public static @Nullable StatusState probe(
      Communicator c, String call, boolean waits, int source, int tag) {
    Transfer probe = find(c, call, Transfer.Mode.PROBE, waits, source, tag);
    if (probe == null) {
      return null;
    }
    StatusState status = new StatusState();
    c.complete(probe, status);
    return status;
  }

  /**
   * Gives a finished probe that has found a message, or null if it need not wait and there is none.
   */
  public static @Nullable Transfer find(
      Communicator c, String call, Transfer.Mode mode, boolean waits, int source, int tag) {
    c.engine.enter(call, 0);
    try {
      checkSource(c, source, tag);
      Chooser chooser = c.engine.chooser();
      if (!waits && (chooser == null || chooser.pollsInVain())) {
        c.engine
            .progress()
            .poll(
                c.engine.isObserved()
                    ? new Label(call, Label.Role.SOURCE, source, tag, c.channel)
                    : call);
      }
      Transfer probe = c.engine.transfer().startProbe(call, mode, waits, c.channel, source, tag);
      probe.await();
      if (probe.found()) {
        return probe;
      }
      c.complete(probe, null);
      return null;
    } finally {
      c.engine.exit();
    }
  }

  public static void checkDestination(Communicator c, int dest, int tag) {
    if (dest != Constants.PROC_NULL) {
      c.checkRank(dest, c.remote.size(), ErrorClass.ERR_RANK);
    }
    c.checkTag(tag);
  }

  public static void checkSource(Communicator c, int source, int tag) {
    if (source != Constants.PROC_NULL && source != Constants.ANY_SOURCE) {
      c.checkRank(source, c.remote.size(), ErrorClass.ERR_RANK);
    }
    if (tag != Constants.ANY_TAG) {
      c.checkTag(tag);
    }
  }
}
