package io.jfabric.mpi.object;

import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.call.Packing;
import io.jfabric.mpi.call.PointToPoint;
import io.jfabric.mpi.call.PointToPoint.SendMode;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.ErrorScope;
import io.jfabric.mpi.comm.PersistentRequest;
import io.jfabric.mpi.comm.RequestState;
import io.jfabric.mpi.comm.StatusState;
import io.jfabric.mpi.engine.Failure;
import io.jfabric.mpi.engine.Label;
import io.jfabric.mpi.engine.Task;
import io.jfabric.mpi.engine.Transfer;
import org.jspecify.annotations.Nullable;

/** Sends, receives and packs objects. A send serializes them before it returns. */
public final class ObjectMessages {
  private ObjectMessages() {}

  /** The objects in a message whose status tells of so many bytes. */
  public static int objectsIn(long bytes) {
    return (int) Math.max(0, bytes - ObjectTransfer.HEADER_BYTES);
  }

  public static RequestState send(
      Communicator c, String call, SendMode mode, ObjectItems items, int dest, int tag) {
    Task send = startSend(c, sendLabel(c, call, dest, tag), mode, items);
    return send == null ? new RequestState(c, null) : RequestState.of(c, send);
  }

  public static PersistentRequest sendInit(
      Communicator c, String call, SendMode mode, ObjectItems items, int dest, int tag) {
    Label label = sendLabel(c, call, dest, tag);
    return new PersistentRequest(c, label, _ -> startSend(c, label, mode, items));
  }

  public static RequestState receive(
      Communicator c, String call, ObjectItems items, int source, int tag) {
    return RequestState.of(c, ObjectTransfer.receive(c, receiveLabel(c, call, source, tag), items));
  }

  /** Waits for one object, which an empty message does not have. */
  public static <T> @Nullable T receiveOne(
      Communicator c, String call, Class<T> type, int source, int tag) {
    @Nullable T[] place = ObjectItems.placeFor(type);
    StatusState status = receive(c, call, ObjectItems.of(place), source, tag).waitStatus();
    if (source != Constants.PROC_NULL && status.bytes() == 0) {
      raise(c, call, ObjectTransfer.noObjects(status.getSource(), status.getTag()));
    }
    return place[0];
  }

  public static PersistentRequest receiveInit(
      Communicator c, ObjectItems items, int source, int tag) {
    Label label = receiveLabel(c, "MPI_Recv_init", source, tag);
    return new PersistentRequest(c, label, _ -> ObjectTransfer.receive(c, label, items));
  }

  /** Packs objects as their length in words and then those, and gives the position after them. */
  public static int pack(Communicator c, ObjectItems items, byte[] packed, int position) {
    Serialized body = Serialized.of(c, items.load());
    long bytes = Integer.BYTES + (long) Long.BYTES * body.length;
    if (position >= 0 && bytes > c.required(packed, "the packed buffer").length - position) {
      throw c.fail(
          ErrorClass.ERR_TRUNCATE,
          bytes
              + " bytes at position "
              + position
              + " are outside a packed buffer of "
              + packed.length
              + "; enlarge it, since the size depends on the objects and Pack_size cannot tell it");
    }
    int start = Packing.pack(c, new int[] {body.length}, 1, DatatypeState.INT, packed, position);
    return Packing.pack(c, body.words, body.length, DatatypeState.LONG, packed, start);
  }

  /** Unpacks what one {@link #pack} has packed, and gives the position after it. */
  public static int unpack(Communicator c, byte[] packed, int position, ObjectItems items) {
    int[] length = {0};
    int start = Packing.unpack(c, packed, position, length, 1, DatatypeState.INT);
    if (length[0] <= 0 || length[0] > (packed.length - start) / Long.BYTES) {
      throw c.fail(
          ErrorClass.ERR_TYPE,
          "no objects were packed at position " + position + "; unpack in the order of packing");
    }
    Serialized body = Serialized.ofLength(length[0]);
    int end = Packing.unpack(c, packed, start, body.words, body.length, DatatypeState.LONG);
    deliver(c, "MPI_Unpack", body, items);
    return end;
  }

  /** Deserializes into items, or fails the call. */
  static void deliver(Communicator c, String call, Serialized body, ObjectItems items) {
    store(c, call, requireNonNull(body.read(c.owner, failure -> raise(c, call, failure))), items);
  }

  static void store(Communicator c, String call, @Nullable Object[] objects, ObjectItems items) {
    Failure failure = items.store(objects);
    if (failure != null) {
      raise(c, call, failure);
    }
  }

  private static void raise(Communicator c, String call, Failure failure) {
    throw c.raise(ErrorScope.errorOf(call + " on " + c, failure));
  }

  /** Returns null if the send is over as far as the caller is concerned. */
  private static @Nullable Task startSend(
      Communicator c, Label label, SendMode mode, ObjectItems items) {
    if (label.peer() == Constants.PROC_NULL) {
      return null;
    }
    Task send =
        ObjectTransfer.send(
            c,
            label,
            mode == SendMode.SYNCHRONOUS ? Transfer.Mode.SYNCHRONOUS_SEND : Transfer.Mode.SEND,
            items);
    if (mode != SendMode.BUFFERED) {
      return send;
    }
    send.abandon();
    return null;
  }

  private static Label sendLabel(Communicator c, String call, int dest, int tag) {
    PointToPoint.checkDestination(c, dest, tag);
    return new Label(call, Label.Role.DEST, dest, tag, c.channel);
  }

  private static Label receiveLabel(Communicator c, String call, int source, int tag) {
    PointToPoint.checkSource(c, source, tag);
    return new Label(call, Label.Role.SOURCE, source, tag, c.channel);
  }
}
