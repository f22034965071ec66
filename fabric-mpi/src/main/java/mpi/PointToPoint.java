package mpi;

import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import io.jfabric.mpi.engine.Label;
import io.jfabric.mpi.engine.Traffic;
import io.jfabric.mpi.engine.Transfer;
import org.jspecify.annotations.Nullable;

/** Checks and starts sends, receives and probes. */
final class PointToPoint {
  /** The send modes. A ready send is a standard one. */
  enum SendMode {
    STANDARD,
    SYNCHRONOUS,
    BUFFERED
  }

  private PointToPoint() {}

  static void send(
      Communicator c,
      String call,
      SendMode mode,
      @Nullable Object buffer,
      int count,
      Datatype type,
      int dest,
      int tag)
      throws MPIException {
    Transfer send = startSend(c, call, mode, buffer, count, c.layout(type), dest, tag);
    if (send != null) {
      c.complete(send, null);
    }
  }

  static Request iSend(
      Communicator c,
      String call,
      SendMode mode,
      @Nullable Object buffer,
      int count,
      Datatype type,
      int dest,
      int tag)
      throws MPIException {
    Request request =
        new Request(c, startSend(c, call, mode, buffer, count, c.layout(type), dest, tag));
    if (c.engine.isObserved()) {
      Label label = new Label(call, Label.Role.DEST, dest, tag, c.channel);
      request.track(label);
      watch(c, request, label, buffer, count, c.layout(type));
    }
    return request;
  }

  static Prequest sendInit(
      Communicator c,
      String call,
      SendMode mode,
      @Nullable Object buffer,
      int count,
      Datatype type,
      int dest,
      int tag)
      throws MPIException {
    TypeMap layout = c.layout(type);
    checkDestination(c, dest, tag);
    c.view(buffer, 0, itemsFor(dest, count), layout, false);
    Label label = new Label(call, Label.Role.DEST, dest, tag, c.channel);
    return new Prequest(
        c,
        label,
        request -> {
          Transfer send = startSend(c, call, mode, buffer, count, layout, dest, tag);
          watch(c, request, label, buffer, count, layout);
          return send;
        });
  }

  private static void watch(
      Communicator c,
      Request request,
      Label label,
      @Nullable Object buffer,
      int count,
      TypeMap type)
      throws MPIException {
    Checks checks = c.owner.checks;
    if (checks != null && label.peer() != MPI.PROC_NULL) {
      checks.sending(
          request, new SendWatch(label, c.view(buffer, 0, count, type, false), count, type));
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
      int tag)
      throws MPIException {
    checkDestination(c, dest, tag);
    if (dest == MPI.PROC_NULL) {
      c.checkCount(count);
      return null;
    }
    View view = c.view(buffer, 0, count, type, false);
    if (mode == SendMode.STANDARD && inject(c, call, view, count, type, dest, tag)) {
      return null;
    }
    if (mode == SendMode.BUFFERED) {
      c.owner.bufferedSends.send(c, call, view, count, type, dest, tag);
      return null;
    }
    Transfer send = c.engine.transfer();
    send.payload().bind(view, 0, count, type).load();
    return send.start(
        call,
        mode == SendMode.SYNCHRONOUS ? Transfer.Mode.SYNCHRONOUS_SEND : Transfer.Mode.SEND,
        c.channel,
        dest,
        tag);
  }

  private static boolean inject(
      Communicator c, String call, View view, int count, TypeMap type, int dest, int tag) {
    if (!view.isTransferable() || !type.isSolid(count)) {
      return false;
    }
    return c.channel.tryInject(
        Traffic.USER,
        dest,
        tag,
        view.segment(),
        count == 0 ? 0 : type.trueLowerBound(),
        count * type.size(),
        c.engine.isObserved() ? new Label(call, Label.Role.DEST, dest, tag, c.channel) : null);
  }

  static Status receive(
      Communicator c, @Nullable Object buffer, int count, Datatype type, int source, int tag)
      throws MPIException {
    Status status = new Status();
    c.complete(startReceive(c, "MPI_Recv", buffer, count, c.layout(type), source, tag), status);
    return status;
  }

  static Request iReceive(
      Communicator c, @Nullable Object buffer, int count, Datatype type, int source, int tag)
      throws MPIException {
    return Request.of(c, startReceive(c, "MPI_Irecv", buffer, count, c.layout(type), source, tag));
  }

  static Prequest receiveInit(
      Communicator c, @Nullable Object buffer, int count, Datatype type, int source, int tag)
      throws MPIException {
    String call = "MPI_Recv_init";
    TypeMap layout = c.layout(type);
    receiveView(c, buffer, count, layout, source, tag);
    Label label = new Label(call, Label.Role.SOURCE, source, tag, c.channel);
    return new Prequest(c, label, _ -> startReceive(c, call, buffer, count, layout, source, tag));
  }

  private static Transfer startReceive(
      Communicator c,
      String call,
      @Nullable Object buffer,
      int count,
      TypeMap type,
      int source,
      int tag)
      throws MPIException {
    View view = receiveView(c, buffer, count, type, source, tag);
    return c.engine
        .transfer()
        .startReceive(
            call, c.channel, Traffic.USER, source, tag, view, itemsFor(source, count), type);
  }

  private static View receiveView(
      Communicator c, @Nullable Object buffer, int count, TypeMap type, int source, int tag)
      throws MPIException {
    checkSource(c, source, tag);
    return c.view(buffer, 0, itemsFor(source, count), type, true);
  }

  /** Nothing goes to or comes from {@link MPI#PROC_NULL}, but a negative count is still wrong. */
  private static int itemsFor(int peer, int count) {
    return peer == MPI.PROC_NULL ? Math.min(count, 0) : count;
  }

  /** The buffers may overlap, which is all that a send-receive-replace needs. */
  static Status sendReceive(
      Communicator c,
      String call,
      @Nullable Object sendBuffer,
      int sendCount,
      Datatype sendType,
      int dest,
      int sendTag,
      @Nullable Object receiveBuffer,
      int receiveCount,
      Datatype receiveType,
      int source,
      int receiveTag)
      throws MPIException {
    checkDestination(c, dest, sendTag);
    TypeMap sent = c.layout(sendType);
    int items = itemsFor(dest, sendCount);
    View view = c.view(sendBuffer, 0, items, sent, false);
    TypeMap received = c.layout(receiveType);
    View into = receiveView(c, receiveBuffer, receiveCount, received, source, receiveTag);
    Transfer receive = c.engine.transfer();
    receive.payload().bind(into, 0, itemsFor(source, receiveCount), received);
    Transfer send = null;
    if (dest != MPI.PROC_NULL && !inject(c, call, view, items, sent, dest, sendTag)) {
      send = c.engine.transfer();
      send.payload().bind(view, 0, items, sent).load().detachFrom(receive.payload());
      send.start(call, Transfer.Mode.SEND, c.channel, dest, sendTag);
    }
    receive.start(call, Transfer.Mode.RECEIVE, c.channel, source, receiveTag).await();
    Status status = new Status();
    try {
      if (send != null) {
        c.complete(send, null);
      }
    } finally {
      c.complete(receive, status);
    }
    return status;
  }

  static @Nullable Status probe(Communicator c, String call, boolean waits, int source, int tag)
      throws MPIException {
    Transfer probe = find(c, call, Transfer.Mode.PROBE, waits, source, tag);
    if (probe == null) {
      return null;
    }
    Status status = new Status();
    c.complete(probe, status);
    return status;
  }

  /**
   * Gives a finished probe that has found a message, or null if it need not wait and there is none.
   */
  static @Nullable Transfer find(
      Communicator c, String call, Transfer.Mode mode, boolean waits, int source, int tag)
      throws MPIException {
    checkSource(c, source, tag);
    if (!waits) {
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
  }

  private static void checkDestination(Communicator c, int dest, int tag) throws MPIException {
    if (dest != MPI.PROC_NULL) {
      c.checkRank(dest, c.remote.size(), MPI.ERR_RANK);
    }
    c.checkTag(tag);
  }

  private static void checkSource(Communicator c, int source, int tag) throws MPIException {
    if (source != MPI.PROC_NULL && source != MPI.ANY_SOURCE) {
      c.checkRank(source, c.remote.size(), MPI.ERR_RANK);
    }
    if (tag != MPI.ANY_TAG) {
      c.checkTag(tag);
    }
  }
}
