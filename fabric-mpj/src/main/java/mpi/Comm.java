package mpi;

import static io.jfabric.mpj.Codes.engineRank;
import static io.jfabric.mpj.Codes.engineTag;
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
    return () -> {
      made.owner.checkRunning();
      return made;
    };
  }

  final Communicator state() {
    return state.get();
  }

  final Supplier<Communicator> duplicate() {
    return holding(Derivations.dup(state(), "MPI_Comm_dup", Map.of()));
  }

  /**
   * A communicator of the same class, group and topology, with its own context. All ranks must call
   * it.
   */
  @Override
  public Object clone() {
    return new Comm(duplicate());
  }

  /** The ranks in this process's group. */
  public int Size() {
    return state().size();
  }

  /** This process's place in its group. */
  public int Rank() {
    return state().rank();
  }

  /** This process's group. */
  public Group Group() {
    return new Group(state().channel.local());
  }

  /** {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
  public static int Compare(Comm comm1, Comm comm2) {
    return MPI.comparison(comm1.state().compareWith(comm2.state()));
  }

  /** Frees the communicator, unless it is predefined. Pending operations complete as usual. */
  public void Free() {
    if (this != MPI.COMM_WORLD && this != MPI.COMM_SELF) {
      state().free();
      state = FREED;
    }
  }

  /** Whether this is an intercommunicator. */
  public boolean Test_inter() {
    return state().isInter();
  }

  /** Joins {@code local_comm} and another group, whose leader has a rank in this communicator. */
  public Intercomm Create_intercomm(Comm local_comm, int local_leader, int remote_leader, int tag) {
    Communicator local = local_comm.state();
    return new Intercomm(
        holding(
            Bridges.intercomm(
                local, local_leader, this::state, remote_leader, engineTag(local, tag))));
  }

  /** {@link MPI#CART}, {@link MPI#GRAPH} or {@link MPI#UNDEFINED}. */
  public int Topo_test() {
    return MPI.UNDEFINED;
  }

  /** The {@link Integer} of {@link MPI#TAG_UB}, {@link MPI#HOST} or {@link MPI#IO}. */
  public Object Attr_get(int keyval) {
    return switch (keyval) {
      case MPI.TAG_UB -> Codes.TAG_UB;
      case MPI.HOST -> MPI.PROC_NULL;
      case MPI.IO -> MPI.ANY_SOURCE;
      default ->
          throw state().fail(ErrorClass.ERR_KEYVAL, keyval + " is no key; give TAG_UB, HOST or IO");
    };
  }

  /** Does nothing: this API cannot set an attribute, and the predefined ones stay. */
  public void Attr_delete(int keyval) {}

  /** Ends the whole job with an exit code, and prints the stack of this call. */
  public void Abort(int errorcode) {
    Errors.abort(
        Job.current(),
        errorcode,
        new MpiError(
            ErrorClass.ERR_OTHER, "MPI_Abort was called with error code " + errorcode, null));
  }

  /** Sends, and returns once the buffer may be used again. */
  public void Send(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    send("MPI_Send", SendMode.STANDARD, buf, offset, count, datatype, dest, tag);
  }

  /** Starts {@link #Send}. */
  public Request Isend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Request(
        startSend("MPI_Isend", SendMode.STANDARD, buf, offset, count, datatype, dest, tag), null);
  }

  /** A persistent request for {@link #Send}. */
  public Prequest Send_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Prequest(
        sendInit("MPI_Send_init", SendMode.STANDARD, buf, offset, count, datatype, dest, tag),
        null);
  }

  /** Sends, and returns once a receive has matched. */
  public void Ssend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    send("MPI_Ssend", SendMode.SYNCHRONOUS, buf, offset, count, datatype, dest, tag);
  }

  /** Starts {@link #Ssend}. */
  public Request Issend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Request(
        startSend("MPI_Issend", SendMode.SYNCHRONOUS, buf, offset, count, datatype, dest, tag),
        null);
  }

  /** A persistent request for {@link #Ssend}. */
  public Prequest Ssend_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Prequest(
        sendInit("MPI_Ssend_init", SendMode.SYNCHRONOUS, buf, offset, count, datatype, dest, tag),
        null);
  }

  /** Sends a copy, and returns at once. Primitives count against the attached buffer. */
  public void Bsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    send("MPI_Bsend", SendMode.BUFFERED, buf, offset, count, datatype, dest, tag);
  }

  /** Starts {@link #Bsend}. */
  public Request Ibsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Request(
        startSend("MPI_Ibsend", SendMode.BUFFERED, buf, offset, count, datatype, dest, tag), null);
  }

  /** A persistent request for {@link #Bsend}. */
  public Prequest Bsend_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Prequest(
        sendInit("MPI_Bsend_init", SendMode.BUFFERED, buf, offset, count, datatype, dest, tag),
        null);
  }

  /** Sends to a receive that is posted already. */
  public void Rsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    send("MPI_Rsend", SendMode.STANDARD, buf, offset, count, datatype, dest, tag);
  }

  /** Starts {@link #Rsend}. */
  public Request Irsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Request(
        startSend("MPI_Irsend", SendMode.STANDARD, buf, offset, count, datatype, dest, tag), null);
  }

  /** A persistent request for {@link #Rsend}. */
  public Prequest Rsend_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Prequest(
        sendInit("MPI_Rsend_init", SendMode.STANDARD, buf, offset, count, datatype, dest, tag),
        null);
  }

  /** Receives a message of at most so many items. */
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

  /** Starts {@link #Recv}. */
  public Request Irecv(
      @Nullable Object buf, int offset, int count, Datatype datatype, int src, int tag) {
    return new Request(startReceive("MPI_Irecv", buf, offset, count, datatype, src, tag), datatype);
  }

  /** A persistent request for {@link #Recv}. */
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

  /** Sends and receives at once. The two buffers may overlap. */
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
      Status status = Recv(recvbuf, recvoffset, recvcount, recvtype, source, recvtag);
      send.waitFor();
      return status;
    }
    return new Status(
        PointToPoint.sendReceive(
            c,
            call,
            c.slice(sendbuf, sendoffset),
            sendcount,
            typeOf(sendtype),
            engineRank(c, dest),
            engineTag(c, sendtag),
            c.slice(recvbuf, recvoffset),
            Datatype.room(recvbuf, recvoffset, recvcount, recvtype),
            typeOf(recvtype),
            engineRank(c, source),
            engineTag(c, recvtag)),
        recvtype);
  }

  /** Sends a buffer and receives into it. */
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

  /** Waits for a matching message, and leaves it. */
  public Status Probe(int source, int tag) {
    return requireNonNull(probe("MPI_Probe", true, source, tag));
  }

  /** Like {@link #Probe}, but null where that would wait. */
  public @Nullable Status Iprobe(int source, int tag) {
    return probe("MPI_Iprobe", false, source, tag);
  }

  /** Packs items at a position, and gives the position after them. */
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

  /** Unpacks items from a position, and gives the position after them. */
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

  /** The bytes that {@link #Pack} takes for so many items, which must not be objects. */
  public int Pack_size(int incount, Datatype datatype) {
    if (areObjects(datatype)) {
      throw state()
          .fail(
              ErrorClass.ERR_TYPE,
              "the packed size of objects depends on the objects; choose a size that is large enough");
    }
    return Codes.programRank(Packing.size(state(), incount, typeOf(datatype)));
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
          engineTag(c, tag));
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
            c, call, mode, datatype.objects(c, buf, offset, 0, count), to, engineTag(c, tag))
        : PointToPoint.iSend(
            c, call, mode, c.slice(buf, offset), count, typeOf(datatype), to, engineTag(c, tag));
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
            c, call, mode, datatype.objects(c, buf, offset, 0, count), to, engineTag(c, tag))
        : PointToPoint.sendInit(
            c, call, mode, c.slice(buf, offset), count, typeOf(datatype), to, engineTag(c, tag));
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
