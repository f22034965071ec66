package mpi;

import static io.jfabric.mpj.Codes.engineRank;
import static io.jfabric.mpj.Codes.engineTag;
import static io.jfabric.mpj.Codes.sendTag;
import static java.util.Objects.requireNonNull;
import static mpi.Datatype.areObjects;
import static mpi.Datatype.typeOf;

import io.jfabric.Job;
import io.jfabric.mpi.call.Bridges;
import io.jfabric.mpi.call.Derivations;
import io.jfabric.mpi.call.Packing;
import io.jfabric.mpi.call.PointToPoint;
import io.jfabric.mpi.call.PointToPoint.SendMode;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.comm.MpiError;
import io.jfabric.mpi.comm.PersistentRequest;
import io.jfabric.mpi.comm.RequestState;
import io.jfabric.mpi.comm.StatusState;
import io.jfabric.mpi.object.ObjectMessages;
import io.jfabric.mpj.Codes;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A communicator: a group of processes, and a context that keeps their messages apart from all
 * others. A buffer may be reused when a blocking call returns, or when a non-blocking call's {@link
 * Request} has completed. A rank must not enter two collectives on one communicator at once.
 */
public class Comm implements Cloneable {
  static final Supplier<Communicator> FREED =
      () -> {
        throw Errors.raise(ErrorClass.ERR_COMM, "the communicator is null or has been freed");
      };

  private Supplier<Communicator> state;

  Comm(Supplier<Communicator> state) {
    this.state = state;
  }

  static Supplier<Communicator> holding(Communicator made) {
    return () -> made;
  }

  final Communicator state() {
    Communicator c = state.get();
    c.owner.checkRunning();
    return c;
  }

  final Supplier<Communicator> duplicate() {
    return holding(Derivations.dup(state(), "MPI_Comm_dup", Map.of()));
  }

  /**
   * Creates a communicator of the same class, group and topology, with a context of its own ({@code
   * MPI_Comm_dup}). Collective.
   */
  @Override
  public Object clone() {
    return new Comm(duplicate());
  }

  /**
   * Returns the number of ranks ({@code MPI_Comm_size}). On an intercommunicator it counts the
   * local group. It answers after {@link MPI#Finalize} too.
   */
  public int Size() {
    return state.get().size();
  }

  /**
   * Returns the caller's rank, from 0 ({@code MPI_Comm_rank}). On an intercommunicator it is the
   * rank in the local group. It answers after {@link MPI#Finalize} too.
   */
  public int Rank() {
    return state.get().rank();
  }

  /**
   * Returns this communicator's group ({@code MPI_Comm_group}). On an intercommunicator it is the
   * local group.
   */
  public Group Group() {
    return new Group(state().channel.local());
  }

  /**
   * Compares two communicators ({@code MPI_Comm_compare}).
   *
   * @return {@link MPI#IDENT} if they are one communicator, {@link MPI#CONGRUENT} if they have the
   *     same members in the same order, {@link MPI#SIMILAR} if in another order, and else {@link
   *     MPI#UNEQUAL}
   */
  public static int Compare(Comm comm1, Comm comm2) {
    return MPI.comparison(comm1.state().compareWith(comm2.state()));
  }

  /**
   * Frees this communicator, unless it is predefined or freed already ({@code MPI_Comm_free}).
   * Pending operations complete as usual.
   */
  public void Free() {
    if (this != MPI.COMM_WORLD && this != MPI.COMM_SELF && state != FREED) {
      state().free();
      state = FREED;
    }
  }

  /** Tells whether this is an intercommunicator ({@code MPI_Comm_test_inter}). */
  public boolean Test_inter() {
    return state().isInter();
  }

  /**
   * Joins two disjoint groups in an intercommunicator ({@code MPI_Intercomm_create}). All ranks of
   * both groups call. This communicator is the one over which the two leaders talk, and matters
   * only at them.
   *
   * @param local_comm the caller's group
   * @param local_leader its leader's rank in {@code local_comm}
   * @param remote_leader the other leader's rank in this communicator
   * @param tag the same at both leaders
   */
  public Intercomm Create_intercomm(Comm local_comm, int local_leader, int remote_leader, int tag) {
    Communicator local = local_comm.state();
    return new Intercomm(
        holding(
            Bridges.intercomm(
                local, local_leader, this::state, remote_leader, sendTag(local, tag))));
  }

  /**
   * Returns the kind of this communicator's topology ({@code MPI_Topo_test}).
   *
   * @return {@link MPI#CART}, {@link MPI#GRAPH}, or {@link MPI#UNDEFINED} if it has none
   */
  public int Topo_test() {
    return MPI.UNDEFINED;
  }

  /**
   * Returns a predefined attribute, as an {@link Integer} ({@code MPI_Comm_get_attr}).
   *
   * @param keyval {@link MPI#TAG_UB}, {@link MPI#HOST} or {@link MPI#IO}
   * @throws MPIException with {@code ERR_KEYVAL} for any other key
   */
  public Object Attr_get(int keyval) {
    return switch (keyval) {
      case MPI.TAG_UB -> Codes.TAG_UB;
      case MPI.HOST -> MPI.PROC_NULL;
      case MPI.IO -> MPI.ANY_SOURCE;
      default ->
          throw state().fail(ErrorClass.ERR_KEYVAL, keyval + " is no key; give TAG_UB, HOST or IO");
    };
  }

  /**
   * Does nothing, since this API cannot set an attribute and the predefined ones stay ({@code
   * MPI_Comm_delete_attr}).
   */
  public void Attr_delete(int keyval) {}

  /**
   * Ends the whole job, whatever the communicator, and prints the stack of this call ({@code
   * MPI_Abort}).
   *
   * @param errorcode the job's exit code
   */
  public void Abort(int errorcode) {
    Errors.abort(
        Job.current(),
        errorcode,
        new MpiError(
            ErrorClass.ERR_OTHER, "MPI_Abort was called with error code " + errorcode, null));
  }

  /**
   * Sends a message in standard mode, and returns once the buffer may be reused ({@code MPI_Send}).
   * A short message is usually buffered (eager); a long one waits for its receive (rendezvous).
   *
   * @param offset the index in the array at which the items start
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public void Send(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    send("MPI_Send", SendMode.STANDARD, buf, offset, count, datatype, dest, tag);
  }

  /**
   * Starts a standard send ({@code MPI_Isend}) of a copy of the items.
   *
   * @param offset the index in the array at which the items start
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public Request Isend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Request(
        startSend("MPI_Isend", SendMode.STANDARD, buf, offset, count, datatype, dest, tag), null);
  }

  /**
   * Creates a persistent request for a standard send ({@code MPI_Send_init}). Each {@link
   * Prequest#Start} sends what the buffer holds then.
   *
   * @param offset the index in the array at which the items start
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public Prequest Send_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Prequest(
        sendInit("MPI_Send_init", SendMode.STANDARD, buf, offset, count, datatype, dest, tag),
        null);
  }

  /**
   * Sends a message in synchronous mode, and returns once a receive has matched it ({@code
   * MPI_Ssend}).
   *
   * @param offset the index in the array at which the items start
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public void Ssend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    send("MPI_Ssend", SendMode.SYNCHRONOUS, buf, offset, count, datatype, dest, tag);
  }

  /**
   * Starts a synchronous send ({@code MPI_Issend}). The request completes once a receive has
   * matched the message, which is a copy of the items.
   *
   * @param offset the index in the array at which the items start
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public Request Issend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Request(
        startSend("MPI_Issend", SendMode.SYNCHRONOUS, buf, offset, count, datatype, dest, tag),
        null);
  }

  /**
   * Creates a persistent request for a synchronous send ({@code MPI_Ssend_init}). Each {@link
   * Prequest#Start} sends what the buffer holds then.
   *
   * @param offset the index in the array at which the items start
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public Prequest Ssend_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Prequest(
        sendInit("MPI_Ssend_init", SendMode.SYNCHRONOUS, buf, offset, count, datatype, dest, tag),
        null);
  }

  /**
   * Sends a copy of a message, without waiting for its receive ({@code MPI_Bsend}). Primitives
   * count against the buffer of {@link MPI#Buffer_attach} until they have left; with no buffer
   * attached, a message of them may have up to 4 KiB.
   *
   * @param offset the index in the array at which the items start
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   * @throws MPIException with {@code ERR_BUFFER} if there is no room for the copy
   */
  public void Bsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    send("MPI_Bsend", SendMode.BUFFERED, buf, offset, count, datatype, dest, tag);
  }

  /**
   * Starts a buffered send ({@code MPI_Ibsend}). The message is copied at the call. Primitives
   * count against the buffer of {@link MPI#Buffer_attach} until they have left; with no buffer
   * attached, a message of them may have up to 4 KiB.
   *
   * @param offset the index in the array at which the items start
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   * @throws MPIException with {@code ERR_BUFFER} if there is no room for the copy
   */
  public Request Ibsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Request(
        startSend("MPI_Ibsend", SendMode.BUFFERED, buf, offset, count, datatype, dest, tag), null);
  }

  /**
   * Creates a persistent request for a buffered send ({@code MPI_Bsend_init}). Each {@link
   * Prequest#Start} sends what the buffer holds then.
   *
   * @param offset the index in the array at which the items start
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public Prequest Bsend_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Prequest(
        sendInit("MPI_Bsend_init", SendMode.BUFFERED, buf, offset, count, datatype, dest, tag),
        null);
  }

  /**
   * Sends a message in ready mode, for which the receive must be posted already ({@code
   * MPI_Rsend}). It runs as a standard send.
   *
   * @param offset the index in the array at which the items start
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public void Rsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    send("MPI_Rsend", SendMode.STANDARD, buf, offset, count, datatype, dest, tag);
  }

  /**
   * Starts a ready send ({@code MPI_Irsend}). The receive must be posted already. The buffer must
   * not change until the request has completed.
   *
   * @param offset the index in the array at which the items start
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public Request Irsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Request(
        startSend("MPI_Irsend", SendMode.STANDARD, buf, offset, count, datatype, dest, tag), null);
  }

  /**
   * Creates a persistent request for a ready send ({@code MPI_Rsend_init}). Each {@link
   * Prequest#Start} sends what the buffer holds then.
   *
   * @param offset the index in the array at which the items start
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public Prequest Rsend_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Prequest(
        sendInit("MPI_Rsend_init", SendMode.STANDARD, buf, offset, count, datatype, dest, tag),
        null);
  }

  /**
   * Waits for a matching message and receives it ({@code MPI_Recv}).
   *
   * @param offset the index in the array at which the items start
   * @param count the most items to receive
   * @param source the sender's rank, {@link MPI#ANY_SOURCE}, or {@link MPI#PROC_NULL} to receive
   *     nothing
   * @param tag the message's tag, or {@link MPI#ANY_TAG}
   * @return the message's source, tag and count
   * @throws MPIException with {@code ERR_TRUNCATE} if the message is longer than the count or the
   *     array
   */
  public Status Recv(
      @Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag) {
    Communicator c = state();
    if (areObjects(datatype)) {
      return new Request(
              startReceive("MPI_Recv", buf, offset, count, datatype, source, tag), datatype)
          .Wait();
    }
    return new Status(
        PointToPoint.receive(
            c,
            c.slice(buf, offset),
            Datatype.room(buf, offset, count, datatype),
            typeOf(datatype),
            engineRank(c, source),
            engineTag(c, tag)),
        datatype);
  }

  /**
   * Starts a receive ({@code MPI_Irecv}). The array is filled by the call that completes the
   * request.
   *
   * @param offset the index in the array at which the items start
   * @param count the most items to receive
   * @param src the sender's rank, {@link MPI#ANY_SOURCE}, or {@link MPI#PROC_NULL} to receive
   *     nothing
   * @param tag the message's tag, or {@link MPI#ANY_TAG}
   */
  public Request Irecv(
      @Nullable Object buf, int offset, int count, Datatype datatype, int src, int tag) {
    return new Request(startReceive("MPI_Irecv", buf, offset, count, datatype, src, tag), datatype);
  }

  /**
   * Creates a persistent request for a receive ({@code MPI_Recv_init}). Each {@link Prequest#Start}
   * receives one message.
   *
   * @param offset the index in the array at which the items start
   * @param count the most items to receive
   * @param source the sender's rank, {@link MPI#ANY_SOURCE}, or {@link MPI#PROC_NULL} to receive
   *     nothing
   * @param tag the message's tag, or {@link MPI#ANY_TAG}
   */
  public Prequest Recv_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag) {
    Communicator c = state();
    int items = Datatype.room(buf, offset, count, datatype);
    int from = engineRank(c, source);
    return new Prequest(
        areObjects(datatype) && source != MPI.PROC_NULL
            ? ObjectMessages.receiveInit(
                c, datatype.objects(c, buf, offset, 0, items), from, engineTag(c, tag))
            : PointToPoint.receiveInit(
                c, c.slice(buf, offset), items, typeOf(datatype), from, engineTag(c, tag)),
        datatype);
  }

  /**
   * Sends one message and receives another, and waits for both ({@code MPI_Sendrecv}). The two
   * buffers may overlap. Offsets count array elements.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   * @param recvcount the most items to receive
   * @param source the sender's rank, {@link MPI#ANY_SOURCE}, or {@link MPI#PROC_NULL} to receive
   *     nothing
   * @param recvtag the message's tag, or {@link MPI#ANY_TAG}
   * @return the status of the receive
   */
  public Status Sendrecv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag) {
    String call = "MPI_Sendrecv";
    Communicator c = state();
    if (areObjects(sendtype) || areObjects(recvtype)) {
      RequestState send =
          startSend(
              call, SendMode.STANDARD, sendbuf, sendoffset, sendcount, sendtype, dest, sendtag);
      try {
        Status status = Recv(recvbuf, recvoffset, recvcount, recvtype, source, recvtag);
        send.waitFor();
        return status;
      } finally {
        send.free(); // It goes on alone if the receive has failed.
      }
    }
    return new Status(
        PointToPoint.sendReceive(
            c,
            call,
            c.slice(sendbuf, sendoffset),
            sendcount,
            typeOf(sendtype),
            engineRank(c, dest),
            sendTag(c, sendtag),
            c.slice(recvbuf, recvoffset),
            Datatype.room(recvbuf, recvoffset, recvcount, recvtype),
            typeOf(recvtype),
            engineRank(c, source),
            engineTag(c, recvtag)),
        recvtype);
  }

  /**
   * Sends a buffer's items, and receives a message in their place ({@code MPI_Sendrecv_replace}).
   *
   * @param offset the index in the array at which the items start
   * @param count the items to send, and the most to receive
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   * @param source the sender's rank, {@link MPI#ANY_SOURCE}, or {@link MPI#PROC_NULL} to receive
   *     nothing
   * @param recvtag the message's tag, or {@link MPI#ANY_TAG}
   * @return the status of the receive
   */
  public Status Sendrecv_replace(
      @Nullable Object buf,
      int offset,
      int count,
      Datatype datatype,
      int dest,
      int sendtag,
      int source,
      int recvtag) {
    return Sendrecv(
        buf, offset, count, datatype, dest, sendtag, buf, offset, count, datatype, source, recvtag);
  }

  /**
   * Waits for a matching message, and leaves it to be received ({@code MPI_Probe}).
   *
   * @param source the sender's rank, {@link MPI#ANY_SOURCE} or {@link MPI#PROC_NULL}
   * @param tag the message's tag, or {@link MPI#ANY_TAG}
   * @return the message's source and tag; {@link Status#Get_count} gives its size
   */
  public Status Probe(int source, int tag) {
    return requireNonNull(probe("MPI_Probe", true, source, tag));
  }

  /**
   * Looks for a matching message without waiting, and leaves it to be received ({@code
   * MPI_Iprobe}).
   *
   * @param source the sender's rank, {@link MPI#ANY_SOURCE} or {@link MPI#PROC_NULL}
   * @param tag the message's tag, or {@link MPI#ANY_TAG}
   * @return null if there is no such message; else its status, whose {@link Status#Get_count} gives
   *     its size
   */
  public @Nullable Status Iprobe(int source, int tag) {
    return probe("MPI_Iprobe", false, source, tag);
  }

  /**
   * Packs items into a byte array, to be sent as {@link MPI#PACKED} ({@code MPI_Pack}).
   *
   * @param offset the index in {@code inbuf} at which the items start
   * @param position the byte of {@code outbuf} at which to start
   * @return the position after the items, for the next call
   */
  public int Pack(
      @Nullable Object inbuf,
      int offset,
      int incount,
      Datatype datatype,
      byte[] outbuf,
      int position) {
    Communicator c = state();
    return areObjects(datatype)
        ? ObjectMessages.pack(c, datatype.objects(c, inbuf, offset, 0, incount), outbuf, position)
        : Packing.pack(c, c.slice(inbuf, offset), incount, typeOf(datatype), outbuf, position);
  }

  /**
   * Unpacks items from a byte array that {@link #Pack} has filled ({@code MPI_Unpack}). Of objects
   * it takes all that one {@link #Pack} gave.
   *
   * @param position the byte of {@code inbuf} at which to start
   * @param offset the index in {@code outbuf} at which the items are to start
   * @return the position after the items, for the next call
   */
  public int Unpack(
      byte[] inbuf,
      int position,
      @Nullable Object outbuf,
      int offset,
      int outcount,
      Datatype datatype) {
    Communicator c = state();
    return areObjects(datatype)
        ? ObjectMessages.unpack(
            c, inbuf, position, datatype.objects(c, outbuf, offset, 0, outcount))
        : Packing.unpack(c, inbuf, position, c.slice(outbuf, offset), outcount, typeOf(datatype));
  }

  /**
   * Returns the bytes that {@link #Pack} takes for a number of items ({@code MPI_Pack_size}).
   *
   * @return the bytes, or {@link MPI#UNDEFINED} if they exceed an {@code int}; 0 for objects, which
   *     take no room in an attached buffer, and whose packed size depends on their values
   */
  public int Pack_size(int incount, Datatype datatype) {
    int bytes = Packing.size(state(), incount, typeOf(datatype));
    return areObjects(datatype) ? 0 : Codes.programRank(bytes);
  }

  private void send(
      String call,
      SendMode mode,
      @Nullable Object buf,
      int offset,
      int count,
      Datatype datatype,
      int dest,
      int tag) {
    if (areObjects(datatype)) {
      startSend(call, mode, buf, offset, count, datatype, dest, tag).waitFor();
    } else {
      Communicator c = state();
      PointToPoint.send(
          c,
          call,
          mode,
          c.slice(buf, offset),
          count,
          typeOf(datatype),
          engineRank(c, dest),
          sendTag(c, tag));
    }
  }

  private RequestState startSend(
      String call,
      SendMode mode,
      @Nullable Object buf,
      int offset,
      int count,
      Datatype datatype,
      int dest,
      int tag) {
    Communicator c = state();
    int to = engineRank(c, dest);
    return areObjects(datatype) && dest != MPI.PROC_NULL
        ? ObjectMessages.send(
            c, call, mode, datatype.objects(c, buf, offset, 0, count), to, sendTag(c, tag))
        : PointToPoint.iSend(
            c, call, mode, c.slice(buf, offset), count, typeOf(datatype), to, sendTag(c, tag));
  }

  private PersistentRequest sendInit(
      String call,
      SendMode mode,
      @Nullable Object buf,
      int offset,
      int count,
      Datatype datatype,
      int dest,
      int tag) {
    Communicator c = state();
    int to = engineRank(c, dest);
    return areObjects(datatype) && dest != MPI.PROC_NULL
        ? ObjectMessages.sendInit(
            c, call, mode, datatype.objects(c, buf, offset, 0, count), to, sendTag(c, tag))
        : PointToPoint.sendInit(
            c, call, mode, c.slice(buf, offset), count, typeOf(datatype), to, sendTag(c, tag));
  }

  private RequestState startReceive(
      String call,
      @Nullable Object buf,
      int offset,
      int count,
      Datatype datatype,
      int source,
      int tag) {
    Communicator c = state();
    int items = Datatype.room(buf, offset, count, datatype);
    int from = engineRank(c, source);
    return areObjects(datatype) && source != MPI.PROC_NULL
        ? ObjectMessages.receive(
            c, call, datatype.objects(c, buf, offset, 0, items), from, engineTag(c, tag))
        : PointToPoint.iReceive(
            c, c.slice(buf, offset), items, typeOf(datatype), from, engineTag(c, tag));
  }

  private @Nullable Status probe(String call, boolean waits, int source, int tag) {
    Communicator c = state();
    StatusState found =
        PointToPoint.probe(c, call, waits, engineRank(c, source), engineTag(c, tag));
    return found == null ? null : new Status(found, null);
  }
}
