package mpi;

import static java.util.Objects.requireNonNull;
import static mpi.Datatype.typeOf;
import static mpi.Datatype.typesOf;
import static mpi.Op.opOf;

import io.jfabric.Job;
import io.jfabric.mpi.call.Bridges;
import io.jfabric.mpi.call.Derivations;
import io.jfabric.mpi.call.ExchangeCalls;
import io.jfabric.mpi.call.Packing;
import io.jfabric.mpi.call.PointToPoint;
import io.jfabric.mpi.call.PointToPoint.SendMode;
import io.jfabric.mpi.call.ReductionCalls;
import io.jfabric.mpi.call.RootedCalls;
import io.jfabric.mpi.comm.Collective;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.comm.Keyvals;
import io.jfabric.mpi.comm.LocalRank;
import io.jfabric.mpi.comm.MpiError;
import io.jfabric.mpi.comm.Spacing;
import io.jfabric.mpi.comm.Topology;
import io.jfabric.mpi.object.ObjectItems;
import io.jfabric.mpi.object.ObjectMessages;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A communicator: a group of processes, and a context that keeps their messages apart from all
 * others. Every non-blocking call takes any buffer; its form on {@link Buffer} is the same call.
 *
 * <p>Which threads may call follows the level that {@link MPI#InitThread} provided. Under {@code
 * THREAD_MULTIPLE} a rank must still not enter two collectives on one communicator at once. A
 * buffer may be reused when a blocking call returns, or when a non-blocking call's {@link Request}
 * has completed.
 */
public class Comm implements Freeable, Cloneable {
  /** For {@link Intracomm#splitType}: the ranks on one host. */
  public static final int TYPE_SHARED = Constants.TYPE_SHARED;

  /** The handles that stand for a communicator of whichever rank calls. */
  enum Predefined {
    WORLD,
    SELF
  }

  private final @Nullable Predefined predefined;
  private @Nullable Communicator state;
  private @Nullable Request duplication;

  Comm(@Nullable Communicator state) {
    this(state, null);
  }

  Comm(@Nullable Communicator state, @Nullable Predefined predefined) {
    this.state = state;
    this.predefined = predefined;
  }

  final Communicator state() {
    if (predefined != null) {
      LocalRank rank = LocalRank.current();
      return predefined == Predefined.WORLD ? rank.world : rank.self;
    }
    Communicator own = state;
    if (own == null) {
      throw Errors.raise(
          MPI.ERR_COMM,
          isNull()
              ? "the communicator is null or has been freed"
              : "the communicator is not ready; complete its getRequest() first");
    }
    own.owner.checkRunning();
    return own;
  }

  static Communicator stateOf(@Nullable Comm comm) {
    return (comm == null ? new Comm(null) : comm).state();
  }

  final Collective begin(String call) throws MPIException {
    return state().collective(call);
  }

  final <T extends Comm> T duplicateInto(T copy) throws MPIException {
    Comm handle = copy;
    handle.duplication =
        new Request(
            Derivations.dup(state(), "MPI_Comm_idup", Map.of(), made -> handle.state = made)
                .start());
    return copy;
  }

  /** A communicator with the same group, topology, attributes and handler, and its own context. */
  public Comm dup() throws MPIException {
    return new Comm(Derivations.dup(state(), "MPI_Comm_dup", Map.of()));
  }

  /** {@link #dup} with hints. */
  public Comm dupWithInfo(Info info) throws MPIException {
    return new Comm(Derivations.dup(state(), "MPI_Comm_dup_with_info", Info.entriesOf(info)));
  }

  /** Starts {@link #dup}. The result may be used once its {@link #getRequest()} is complete. */
  public Comm iDup() throws MPIException {
    return duplicateInto(new Comm(null));
  }

  /** {@link #dup} with an unchecked exception. */
  @Override
  public Comm clone() {
    return MPIException.unchecked(this::dup);
  }

  /** The request of the {@link #iDup} that made this, or null. */
  public final @Nullable Request getRequest() {
    return duplication;
  }

  /** The ranks in this process's group. */
  public final int getSize() throws MPIException {
    return state().size();
  }

  /** This process's place in its group. */
  public final int getRank() throws MPIException {
    return state().rank();
  }

  /** This process's group. */
  public final Group getGroup() throws MPIException {
    return new Group(state().channel.local());
  }

  /** {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
  public static int compare(Comm comm1, Comm comm2) throws MPIException {
    return stateOf(comm1).compareWith(stateOf(comm2));
  }

  /** Makes the communicator null. Pending operations complete as usual. */
  @Override
  public final void free() throws MPIException {
    Communicator own = state();
    if (predefined != null) {
      throw own.fail(MPI.ERR_COMM, own + " is predefined and cannot be freed");
    }
    own.free();
    state = null;
    duplication = null;
  }

  /**
   * Waits for all ranks, and frees the communicator ({@code MPI_Comm_disconnect}). Ranks of other
   * jobs may then end in any way without harm to this one.
   */
  public final void disconnect() throws MPIException {
    if (predefined == null) {
      RootedCalls.barrier(begin("MPI_Comm_disconnect")).run();
      if (state().spansJobs()) {
        state().engine.otherJobs().disconnected(state().everybody.ranks());
      }
    }
    free();
  }

  /** Whether this is {@code MPI_COMM_NULL}: freed, or made by a call that left this rank out. */
  public final boolean isNull() {
    return predefined == null && state == null && duplication == null;
  }

  public final boolean isInter() throws MPIException {
    return state().isInter();
  }

  /** Joins {@code localComm} and another group, whose leader has a rank in this communicator. */
  public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
      throws MPIException {
    return new Intercomm(
        Bridges.intercomm(stateOf(localComm), localLeader, this::state, remoteLeader, tag));
  }

  /** {@link MPI#CART}, {@link MPI#GRAPH}, {@link MPI#DIST_GRAPH} or {@link MPI#UNDEFINED}. */
  public final int getTopology() throws MPIException {
    Topology topology = state().topology();
    return topology == null ? MPI.UNDEFINED : topology.kind();
  }

  /** Adds hints. */
  public final void setInfo(Info info) throws MPIException {
    state().addInfo(Info.entriesOf(info));
  }

  /** A copy of the hints. */
  public final Info getInfo() throws MPIException {
    return new Info(state().hints());
  }

  /** Names the communicator on this rank, for errors and reports too. */
  public final void setName(String name) throws MPIException {
    state().setName(state().required(name, "the name"));
  }

  public final String getName() throws MPIException {
    return state().annotations().name();
  }

  /** A key for the attributes of communicators. */
  public static int createKeyval() throws MPIException {
    return LocalRank.current().keyvals.create(Keyvals.Kind.COMMUNICATOR);
  }

  public static void freeKeyval(int keyval) throws MPIException {
    LocalRank.current().keyvals.free(Keyvals.Kind.COMMUNICATOR, keyval);
  }

  public final void setAttr(int keyval, @Nullable Object value) throws MPIException {
    state().annotations().set(state(), keyval, value);
  }

  /**
   * The attribute, or null if it is not set. {@link MPI#WTIME_IS_GLOBAL} is a {@link Boolean}, and
   * the other predefined ones are {@link Integer}s.
   */
  public final @Nullable Object getAttr(int keyval) throws MPIException {
    return state().attribute(keyval);
  }

  public final void deleteAttr(int keyval) throws MPIException {
    state().annotations().delete(state(), keyval);
  }

  /** Chooses what errors do here, and in communicators made from this one later. */
  public final void setErrhandler(Errhandler errhandler) throws MPIException {
    state().setErrhandler(Errhandler.policyOf(errhandler));
  }

  public final Errhandler getErrhandler() throws MPIException {
    return Errhandler.of(state().errhandler());
  }

  /** Aborts the job, unless the handler is {@link MPI#ERRORS_RETURN}. */
  public void callErrhandler(int errorCode) throws MPIException {
    state().callErrhandler(errorCode);
  }

  /** Ends the whole job with an exit code, and prints the stack of this call. */
  public final void abort(int errorcode) throws MPIException {
    Errors.abort(
        Job.current(),
        errorcode,
        new MpiError(MPI.ERR_OTHER, "MPI_Abort was called with error code " + errorcode, null));
  }

  /** Sends, and returns once the buffer may be used again ({@code MPI_Send}). */
  public final void send(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    PointToPoint.send(state(), "MPI_Send", SendMode.STANDARD, buf, count, typeOf(type), dest, tag);
  }

  /** Starts {@link #send}. */
  public final Request iSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Request(
        PointToPoint.iSend(
            state(), "MPI_Isend", SendMode.STANDARD, buf, count, typeOf(type), dest, tag));
  }

  /** Starts {@link #send}. */
  public final Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return iSend((Object) buf, count, type, dest, tag);
  }

  /** A persistent request for {@link #send}. */
  public final Prequest sendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Prequest(
        PointToPoint.sendInit(
            state(), "MPI_Send_init", SendMode.STANDARD, buf, count, typeOf(type), dest, tag));
  }

  /** A persistent request for {@link #send}. */
  public final Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return sendInit((Object) buf, count, type, dest, tag);
  }

  /** Sends, and returns once a receive has matched ({@code MPI_Ssend}). */
  public final void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    PointToPoint.send(
        state(), "MPI_Ssend", SendMode.SYNCHRONOUS, buf, count, typeOf(type), dest, tag);
  }

  /** Starts {@link #sSend}. */
  public final Request isSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Request(
        PointToPoint.iSend(
            state(), "MPI_Issend", SendMode.SYNCHRONOUS, buf, count, typeOf(type), dest, tag));
  }

  /** Starts {@link #sSend}. */
  public final Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return isSend((Object) buf, count, type, dest, tag);
  }

  /** A persistent request for {@link #sSend}. */
  public final Prequest sSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Prequest(
        PointToPoint.sendInit(
            state(), "MPI_Ssend_init", SendMode.SYNCHRONOUS, buf, count, typeOf(type), dest, tag));
  }

  /** A persistent request for {@link #sSend}. */
  public final Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return sSendInit((Object) buf, count, type, dest, tag);
  }

  /**
   * Sends a copy that counts against the attached buffer, and returns at once ({@code MPI_Bsend}).
   */
  public final void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    PointToPoint.send(state(), "MPI_Bsend", SendMode.BUFFERED, buf, count, typeOf(type), dest, tag);
  }

  /** Starts {@link #bSend}. */
  public final Request ibSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Request(
        PointToPoint.iSend(
            state(), "MPI_Ibsend", SendMode.BUFFERED, buf, count, typeOf(type), dest, tag));
  }

  /** Starts {@link #bSend}. */
  public final Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return ibSend((Object) buf, count, type, dest, tag);
  }

  /** A persistent request for {@link #bSend}. */
  public final Prequest bSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Prequest(
        PointToPoint.sendInit(
            state(), "MPI_Bsend_init", SendMode.BUFFERED, buf, count, typeOf(type), dest, tag));
  }

  /** A persistent request for {@link #bSend}. */
  public final Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return bSendInit((Object) buf, count, type, dest, tag);
  }

  /** Sends to a receive that is posted already ({@code MPI_Rsend}). */
  public final void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    PointToPoint.send(state(), "MPI_Rsend", SendMode.STANDARD, buf, count, typeOf(type), dest, tag);
  }

  /** Starts {@link #rSend}. */
  public final Request irSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Request(
        PointToPoint.iSend(
            state(), "MPI_Irsend", SendMode.STANDARD, buf, count, typeOf(type), dest, tag));
  }

  /** Starts {@link #rSend}. */
  public final Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return irSend((Object) buf, count, type, dest, tag);
  }

  /** A persistent request for {@link #rSend}. */
  public final Prequest rSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Prequest(
        PointToPoint.sendInit(
            state(), "MPI_Rsend_init", SendMode.STANDARD, buf, count, typeOf(type), dest, tag));
  }

  /** A persistent request for {@link #rSend}. */
  public final Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return rSendInit((Object) buf, count, type, dest, tag);
  }

  /** Receives a message of at most so many items ({@code MPI_Recv}). */
  public final Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return new Status(PointToPoint.receive(state(), buf, count, typeOf(type), source, tag));
  }

  /** Starts {@link #recv}. */
  public final Request iRecv(@Nullable Object buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return new Request(PointToPoint.iReceive(state(), buf, count, typeOf(type), source, tag));
  }

  /** Starts {@link #recv}. */
  public final Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return iRecv((Object) buf, count, type, source, tag);
  }

  /** A persistent request for {@link #recv}. */
  public final Prequest recvInit(
      @Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
    return new Prequest(PointToPoint.receiveInit(state(), buf, count, typeOf(type), source, tag));
  }

  /** A persistent request for {@link #recv}. */
  public final Prequest recvInit(
      @Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
    return recvInit((Object) buf, count, type, source, tag);
  }

  /**
   * Sends a copy of an object, by Java's serialization. The bindings have no such call.
   *
   * @param object a serializable object, or null; any other fails with {@link MPI#ERR_TYPE}
   * @param dest the rank that is to call {@link #recvObject}
   * @param tag what the receive matches
   */
  public final void sendObject(@Nullable Object object, int dest, int tag) throws MPIException {
    iSendObject(object, dest, tag).waitFor();
  }

  /** Starts {@link #sendObject}. The object may be changed as soon as this returns. */
  public final Request iSendObject(@Nullable Object object, int dest, int tag) throws MPIException {
    return new Request(
        ObjectMessages.send(
            state(),
            "sendObject",
            SendMode.STANDARD,
            ObjectItems.of(new @Nullable Object[] {object}),
            dest,
            tag));
  }

  /**
   * Receives the object of a {@link #sendObject}, of any size. To learn the source or the tag of a
   * wildcard, {@link #probe} first.
   *
   * @param type the object's class or a superclass; any other fails with {@link MPI#ERR_TYPE}
   * @param source the sender's rank, or {@link MPI#ANY_SOURCE}
   * @param tag the message's tag, or {@link MPI#ANY_TAG}
   * @return the copy; null if that was sent, or from {@link MPI#PROC_NULL}
   */
  public final <T> @Nullable T recvObject(Class<T> type, int source, int tag) throws MPIException {
    @Nullable Object[] place = (Object[]) Array.newInstance(type, 1);
    ObjectMessages.receive(state(), "recvObject", ObjectItems.of(place), source, tag).waitFor();
    return type.cast(place[0]);
  }

  /** Sends and receives at once ({@code MPI_Sendrecv}). */
  public final Status sendRecv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag)
      throws MPIException {
    return new Status(
        PointToPoint.sendReceive(
            state(),
            "MPI_Sendrecv",
            sendbuf,
            sendcount,
            typeOf(sendtype),
            dest,
            sendtag,
            recvbuf,
            recvcount,
            typeOf(recvtype),
            source,
            recvtag));
  }

  /** Sends a buffer and receives into it ({@code MPI_Sendrecv_replace}). */
  public final Status sendRecvReplace(
      @Nullable Object buf,
      int count,
      Datatype type,
      int dest,
      int sendtag,
      int source,
      int recvtag)
      throws MPIException {
    return new Status(
        PointToPoint.sendReceive(
            state(),
            "MPI_Sendrecv_replace",
            buf,
            count,
            typeOf(type),
            dest,
            sendtag,
            buf,
            count,
            typeOf(type),
            source,
            recvtag));
  }

  /** Waits for a matching message, and leaves it ({@code MPI_Probe}). */
  public final Status probe(int source, int tag) throws MPIException {
    return new Status(requireNonNull(PointToPoint.probe(state(), "MPI_Probe", true, source, tag)));
  }

  /** Like {@link #probe}, but null where that would wait. */
  public final @Nullable Status iProbe(int source, int tag) throws MPIException {
    return Status.ofNullable(PointToPoint.probe(state(), "MPI_Iprobe", false, source, tag));
  }

  /** Packs items at a position, and gives the position after them. */
  public final int pack(
      @Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
      throws MPIException {
    return Packing.pack(state(), inbuf, incount, typeOf(type), outbuf, position);
  }

  /** Unpacks items from a position, and gives the position after them. */
  public final int unpack(
      byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type)
      throws MPIException {
    return Packing.unpack(state(), inbuf, position, outbuf, outcount, typeOf(type));
  }

  /** The bytes that {@link #pack} takes for so many items. */
  public final int packSize(int incount, Datatype type) throws MPIException {
    return Packing.size(state(), incount, typeOf(type));
  }

  /** Waits until all ranks are here ({@code MPI_Barrier}). */
  public final void barrier() throws MPIException {
    RootedCalls.barrier(begin("MPI_Barrier")).run();
  }

  /** Starts {@code barrier}. */
  public final Request iBarrier() throws MPIException {
    return new Request(RootedCalls.barrier(begin("MPI_Ibarrier")).start());
  }

  /** Gives every rank the root's items ({@code MPI_Bcast}). */
  public final void bcast(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    RootedCalls.bcast(begin("MPI_Bcast"), buf, count, typeOf(type), root).run();
  }

  /** Starts this form of {@code bcast}. */
  public final Request iBcast(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    return new Request(
        RootedCalls.bcast(begin("MPI_Ibcast"), buf, count, typeOf(type), root).start());
  }

  /** Starts this form of {@code bcast}. */
  public final Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iBcast((Object) buf, count, type, root);
  }

  /** Gives the root a block from each rank ({@code MPI_Gather}). */
  public final void gather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    RootedCalls.gather(
            begin("MPI_Gather"),
            sendbuf,
            sendcount,
            typeOf(sendtype),
            recvbuf,
            recvcount,
            typeOf(recvtype),
            root)
        .run();
  }

  /** Starts this form of {@code gather}. */
  public final Request iGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return new Request(
        RootedCalls.gather(
                begin("MPI_Igather"),
                sendbuf,
                sendcount,
                typeOf(sendtype),
                recvbuf,
                recvcount,
                typeOf(recvtype),
                root)
            .start());
  }

  /** Starts this form of {@code gather}. */
  public final Request iGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return iGather(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype, root);
  }

  /**
   * Gathers in place: the root's buffer has room for all blocks, the others' for one ({@code
   * MPI_Gather}).
   */
  public final void gather(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    RootedCalls.gather(begin("MPI_Gather"), buf, count, typeOf(type), root).run();
  }

  /** Starts this form of {@code gather}. */
  public final Request iGather(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    return new Request(
        RootedCalls.gather(begin("MPI_Igather"), buf, count, typeOf(type), root).start());
  }

  /** Starts this form of {@code gather}. */
  public final Request iGather(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iGather((Object) buf, count, type, root);
  }

  /** Gathers blocks that each have their own count and place ({@code MPI_Gatherv}). */
  public final void gatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype,
      int root)
      throws MPIException {
    RootedCalls.gatherv(
            begin("MPI_Gatherv"),
            sendbuf,
            sendcount,
            typeOf(sendtype),
            recvbuf,
            recvcount,
            displs,
            typeOf(recvtype),
            root)
        .run();
  }

  /** Starts this form of {@code gatherv}. */
  public final Request iGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype,
      int root)
      throws MPIException {
    return new Request(
        RootedCalls.gatherv(
                begin("MPI_Igatherv"),
                sendbuf,
                sendcount,
                typeOf(sendtype),
                recvbuf,
                recvcount,
                displs,
                typeOf(recvtype),
                root)
            .start());
  }

  /** Starts this form of {@code gatherv}. */
  public final Request iGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype,
      int root)
      throws MPIException {
    return iGatherv(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, displs, recvtype, root);
  }

  /** The root's side of a gather in which its own block is in place ({@code MPI_Gatherv}). */
  public final void gatherv(
      @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
      throws MPIException {
    RootedCalls.gatherv(
            begin("MPI_Gatherv"),
            null,
            0,
            typeOf(recvtype),
            recvbuf,
            recvcount,
            displs,
            typeOf(recvtype),
            root)
        .run();
  }

  /** Starts this form of {@code gatherv}. */
  public final Request iGatherv(
      @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
      throws MPIException {
    return new Request(
        RootedCalls.gatherv(
                begin("MPI_Igatherv"),
                null,
                0,
                typeOf(recvtype),
                recvbuf,
                recvcount,
                displs,
                typeOf(recvtype),
                root)
            .start());
  }

  /** Starts this form of {@code gatherv}. */
  public final Request iGatherv(
      @Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
      throws MPIException {
    return iGatherv((Object) recvbuf, recvcount, displs, recvtype, root);
  }

  /** The side of a rank other than the root ({@code MPI_Gatherv}). */
  public final void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root)
      throws MPIException {
    RootedCalls.gatherv(
            begin("MPI_Gatherv"),
            sendbuf,
            sendcount,
            typeOf(sendtype),
            null,
            null,
            null,
            typeOf(sendtype),
            root)
        .run();
  }

  /** Starts this form of {@code gatherv}. */
  public final Request iGatherv(
      @Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
    return new Request(
        RootedCalls.gatherv(
                begin("MPI_Igatherv"),
                sendbuf,
                sendcount,
                typeOf(sendtype),
                null,
                null,
                null,
                typeOf(sendtype),
                root)
            .start());
  }

  /** Starts this form of {@code gatherv}. */
  public final Request iGatherv(
      @Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
    return iGatherv((Object) sendbuf, sendcount, sendtype, root);
  }

  /** Gives each rank one of the root's blocks ({@code MPI_Scatter}). */
  public final void scatter(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    RootedCalls.scatter(
            begin("MPI_Scatter"),
            sendbuf,
            sendcount,
            typeOf(sendtype),
            recvbuf,
            recvcount,
            typeOf(recvtype),
            root)
        .run();
  }

  /** Starts this form of {@code scatter}. */
  public final Request iScatter(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return new Request(
        RootedCalls.scatter(
                begin("MPI_Iscatter"),
                sendbuf,
                sendcount,
                typeOf(sendtype),
                recvbuf,
                recvcount,
                typeOf(recvtype),
                root)
            .start());
  }

  /** Starts this form of {@code scatter}. */
  public final Request iScatter(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return iScatter(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype, root);
  }

  /**
   * Scatters in place: the root's buffer holds all blocks, the others' get one ({@code
   * MPI_Scatter}).
   */
  public final void scatter(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    RootedCalls.scatter(begin("MPI_Scatter"), buf, count, typeOf(type), root).run();
  }

  /** Starts this form of {@code scatter}. */
  public final Request iScatter(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    return new Request(
        RootedCalls.scatter(begin("MPI_Iscatter"), buf, count, typeOf(type), root).start());
  }

  /** Starts this form of {@code scatter}. */
  public final Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iScatter((Object) buf, count, type, root);
  }

  /** Scatters blocks that each have their own count and place ({@code MPI_Scatterv}). */
  public final void scatterv(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] displs,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    RootedCalls.scatterv(
            begin("MPI_Scatterv"),
            sendbuf,
            sendcount,
            displs,
            typeOf(sendtype),
            recvbuf,
            recvcount,
            typeOf(recvtype),
            root)
        .run();
  }

  /** Starts this form of {@code scatterv}. */
  public final Request iScatterv(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] displs,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return new Request(
        RootedCalls.scatterv(
                begin("MPI_Iscatterv"),
                sendbuf,
                sendcount,
                displs,
                typeOf(sendtype),
                recvbuf,
                recvcount,
                typeOf(recvtype),
                root)
            .start());
  }

  /** Starts this form of {@code scatterv}. */
  public final Request iScatterv(
      @Nullable Buffer sendbuf,
      int[] sendcount,
      int[] displs,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return iScatterv(
        (Object) sendbuf, sendcount, displs, sendtype, (Object) recvbuf, recvcount, recvtype, root);
  }

  /** The root's side of a scatter in which its own block stays in place ({@code MPI_Scatterv}). */
  public final void scatterv(
      @Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
      throws MPIException {
    RootedCalls.scatterv(
            begin("MPI_Scatterv"),
            sendbuf,
            sendcount,
            displs,
            typeOf(sendtype),
            null,
            0,
            typeOf(sendtype),
            root)
        .run();
  }

  /** Starts this form of {@code scatterv}. */
  public final Request iScatterv(
      @Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
      throws MPIException {
    return new Request(
        RootedCalls.scatterv(
                begin("MPI_Iscatterv"),
                sendbuf,
                sendcount,
                displs,
                typeOf(sendtype),
                null,
                0,
                typeOf(sendtype),
                root)
            .start());
  }

  /** Starts this form of {@code scatterv}. */
  public final Request iScatterv(
      @Nullable Buffer sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
      throws MPIException {
    return iScatterv((Object) sendbuf, sendcount, displs, sendtype, root);
  }

  /** The side of a rank other than the root ({@code MPI_Scatterv}). */
  public final void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root)
      throws MPIException {
    RootedCalls.scatterv(
            begin("MPI_Scatterv"),
            null,
            null,
            null,
            typeOf(recvtype),
            recvbuf,
            recvcount,
            typeOf(recvtype),
            root)
        .run();
  }

  /** Starts this form of {@code scatterv}. */
  public final Request iScatterv(
      @Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
    return new Request(
        RootedCalls.scatterv(
                begin("MPI_Iscatterv"),
                null,
                null,
                null,
                typeOf(recvtype),
                recvbuf,
                recvcount,
                typeOf(recvtype),
                root)
            .start());
  }

  /** Starts this form of {@code scatterv}. */
  public final Request iScatterv(
      @Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
    return iScatterv((Object) recvbuf, recvcount, recvtype, root);
  }

  /** Gives every rank a block from each ({@code MPI_Allgather}). */
  public final void allGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    ExchangeCalls.allGather(
            begin("MPI_Allgather"),
            sendbuf,
            sendcount,
            typeOf(sendtype),
            recvbuf,
            recvcount,
            typeOf(recvtype))
        .run();
  }

  /** Starts this form of {@code allGather}. */
  public final Request iAllGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return new Request(
        ExchangeCalls.allGather(
                begin("MPI_Iallgather"),
                sendbuf,
                sendcount,
                typeOf(sendtype),
                recvbuf,
                recvcount,
                typeOf(recvtype))
            .start());
  }

  /** Starts this form of {@code allGather}. */
  public final Request iAllGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return iAllGather((Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
  }

  /** Gathers to all, with each rank's own block in place ({@code MPI_Allgather}). */
  public final void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
    ExchangeCalls.allGather(begin("MPI_Allgather"), null, 0, typeOf(type), buf, count, typeOf(type))
        .run();
  }

  /** Starts this form of {@code allGather}. */
  public final Request iAllGather(@Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return new Request(
        ExchangeCalls.allGather(
                begin("MPI_Iallgather"), null, 0, typeOf(type), buf, count, typeOf(type))
            .start());
  }

  /** Starts this form of {@code allGather}. */
  public final Request iAllGather(@Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iAllGather((Object) buf, count, type);
  }

  /** Gathers to all, blocks that each have their own count and place ({@code MPI_Allgatherv}). */
  public final void allGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    ExchangeCalls.allGatherv(
            begin("MPI_Allgatherv"),
            sendbuf,
            sendcount,
            typeOf(sendtype),
            recvbuf,
            recvcount,
            displs,
            typeOf(recvtype))
        .run();
  }

  /** Starts this form of {@code allGatherv}. */
  public final Request iAllGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    return new Request(
        ExchangeCalls.allGatherv(
                begin("MPI_Iallgatherv"),
                sendbuf,
                sendcount,
                typeOf(sendtype),
                recvbuf,
                recvcount,
                displs,
                typeOf(recvtype))
            .start());
  }

  /** Starts this form of {@code allGatherv}. */
  public final Request iAllGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    return iAllGatherv(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, displs, recvtype);
  }

  /** Gathers uneven blocks to all, with each rank's own in place ({@code MPI_Allgatherv}). */
  public final void allGatherv(
      @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
      throws MPIException {
    ExchangeCalls.allGatherv(
            begin("MPI_Allgatherv"),
            null,
            0,
            typeOf(recvtype),
            recvbuf,
            recvcount,
            displs,
            typeOf(recvtype))
        .run();
  }

  /** Starts this form of {@code allGatherv}. */
  public final Request iAllGatherv(
      @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
      throws MPIException {
    return new Request(
        ExchangeCalls.allGatherv(
                begin("MPI_Iallgatherv"),
                null,
                0,
                typeOf(recvtype),
                recvbuf,
                recvcount,
                displs,
                typeOf(recvtype))
            .start());
  }

  /** Starts this form of {@code allGatherv}. */
  public final Request iAllGatherv(
      @Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
      throws MPIException {
    return iAllGatherv((Object) recvbuf, recvcount, displs, recvtype);
  }

  /** Sends each rank its own block, and receives one from each ({@code MPI_Alltoall}). */
  public final void allToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    ExchangeCalls.allToAll(
            begin("MPI_Alltoall"),
            sendbuf,
            sendcount,
            typeOf(sendtype),
            recvbuf,
            recvcount,
            typeOf(recvtype))
        .run();
  }

  /** Starts this form of {@code allToAll}. */
  public final Request iAllToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return new Request(
        ExchangeCalls.allToAll(
                begin("MPI_Ialltoall"),
                sendbuf,
                sendcount,
                typeOf(sendtype),
                recvbuf,
                recvcount,
                typeOf(recvtype))
            .start());
  }

  /** Starts this form of {@code allToAll}. */
  public final Request iAllToAll(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return iAllToAll((Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
  }

  /** Exchanges blocks that each have their own count and place ({@code MPI_Alltoallv}). */
  public final void allToAllv(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    ExchangeCalls.allToAll(
            begin("MPI_Alltoallv"),
            sendbuf,
            new Spacing(sendcount, sdispls, typeOf(sendtype)),
            recvbuf,
            new Spacing(recvcount, rdispls, typeOf(recvtype)))
        .run();
  }

  /** Starts this form of {@code allToAllv}. */
  public final Request iAllToAllv(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return new Request(
        ExchangeCalls.allToAll(
                begin("MPI_Ialltoallv"),
                sendbuf,
                new Spacing(sendcount, sdispls, typeOf(sendtype)),
                recvbuf,
                new Spacing(recvcount, rdispls, typeOf(recvtype)))
            .start());
  }

  /** Starts this form of {@code allToAllv}. */
  public final Request iAllToAllv(
      @Nullable Buffer sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return iAllToAllv(
        (Object) sendbuf,
        sendcount,
        sdispls,
        sendtype,
        (Object) recvbuf,
        recvcount,
        rdispls,
        recvtype);
  }

  /**
   * Exchanges blocks that have their own types too, at displacements in bytes ({@code
   * MPI_Alltoallw}).
   */
  public final void allToAllw(
      @Nullable Object sendBuf,
      int[] sendCount,
      int[] sDispls,
      Datatype[] sendTypes,
      @Nullable Object recvBuf,
      int[] recvCount,
      int[] rDispls,
      Datatype[] recvTypes)
      throws MPIException {
    ExchangeCalls.allToAll(
            begin("MPI_Alltoallw"),
            sendBuf,
            new Spacing(sendCount, sDispls, typesOf(sendTypes)),
            recvBuf,
            new Spacing(recvCount, rDispls, typesOf(recvTypes)))
        .run();
  }

  /** This form of {@code allToAllw} as Open MPI 4.1 declares it. */
  public final void allToAllw(
      @Nullable Buffer sendBuf,
      int[] sendCount,
      int[] sDispls,
      Datatype[] sendTypes,
      @Nullable Buffer recvBuf,
      int[] recvCount,
      int[] rDispls,
      Datatype[] recvTypes)
      throws MPIException {
    allToAllw(
        (Object) sendBuf,
        sendCount,
        sDispls,
        sendTypes,
        (Object) recvBuf,
        recvCount,
        rDispls,
        recvTypes);
  }

  /** Starts this form of {@code allToAllw}. */
  public final Request iAllToAllw(
      @Nullable Object sendBuf,
      int[] sendCount,
      int[] sDispls,
      Datatype[] sendTypes,
      @Nullable Object recvBuf,
      int[] recvCount,
      int[] rDispls,
      Datatype[] recvTypes)
      throws MPIException {
    return new Request(
        ExchangeCalls.allToAll(
                begin("MPI_Ialltoallw"),
                sendBuf,
                new Spacing(sendCount, sDispls, typesOf(sendTypes)),
                recvBuf,
                new Spacing(recvCount, rDispls, typesOf(recvTypes)))
            .start());
  }

  /** Starts this form of {@code allToAllw}. */
  public final Request iAllToAllw(
      @Nullable Buffer sendBuf,
      int[] sendCount,
      int[] sDispls,
      Datatype[] sendTypes,
      @Nullable Buffer recvBuf,
      int[] recvCount,
      int[] rDispls,
      Datatype[] recvTypes)
      throws MPIException {
    return iAllToAllw(
        (Object) sendBuf,
        sendCount,
        sDispls,
        sendTypes,
        (Object) recvBuf,
        recvCount,
        rDispls,
        recvTypes);
  }

  /**
   * Sends one block to all neighbours, and receives one from each ({@code MPI_Neighbor_allgather}).
   */
  public final void neighborAllGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    ExchangeCalls.neighborAllGather(
            begin("MPI_Neighbor_allgather"),
            sendbuf,
            sendcount,
            typeOf(sendtype),
            recvbuf,
            recvcount,
            typeOf(recvtype))
        .run();
  }

  /** Starts this form of {@code neighborAllGather}. */
  public final Request iNeighborAllGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return new Request(
        ExchangeCalls.neighborAllGather(
                begin("MPI_Ineighbor_allgather"),
                sendbuf,
                sendcount,
                typeOf(sendtype),
                recvbuf,
                recvcount,
                typeOf(recvtype))
            .start());
  }

  /** Starts this form of {@code neighborAllGather}. */
  public final Request iNeighborAllGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return iNeighborAllGather(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
  }

  /** Gathers uneven blocks from the neighbours ({@code MPI_Neighbor_allgatherv}). */
  public final void neighborAllGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    ExchangeCalls.neighborAllGatherv(
            begin("MPI_Neighbor_allgatherv"),
            sendbuf,
            sendcount,
            typeOf(sendtype),
            recvbuf,
            new Spacing(recvcount, displs, typeOf(recvtype)))
        .run();
  }

  /** Starts this form of {@code neighborAllGatherv}. */
  public final Request iNeighborAllGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    return new Request(
        ExchangeCalls.neighborAllGatherv(
                begin("MPI_Ineighbor_allgatherv"),
                sendbuf,
                sendcount,
                typeOf(sendtype),
                recvbuf,
                new Spacing(recvcount, displs, typeOf(recvtype)))
            .start());
  }

  /** Starts this form of {@code neighborAllGatherv}. */
  public final Request iNeighborAllGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    return iNeighborAllGatherv(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, displs, recvtype);
  }

  /**
   * Sends each neighbour its own block, and receives one from each ({@code MPI_Neighbor_alltoall}).
   */
  public final void neighborAllToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    ExchangeCalls.neighborAllToAll(
            begin("MPI_Neighbor_alltoall"),
            sendbuf,
            sendcount,
            typeOf(sendtype),
            recvbuf,
            recvcount,
            typeOf(recvtype))
        .run();
  }

  /** Starts this form of {@code neighborAllToAll}. */
  public final Request iNeighborAllToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return new Request(
        ExchangeCalls.neighborAllToAll(
                begin("MPI_Ineighbor_alltoall"),
                sendbuf,
                sendcount,
                typeOf(sendtype),
                recvbuf,
                recvcount,
                typeOf(recvtype))
            .start());
  }

  /** Starts this form of {@code neighborAllToAll}. */
  public final Request iNeighborAllToAll(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return iNeighborAllToAll(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
  }

  /** Exchanges uneven blocks with the neighbours ({@code MPI_Neighbor_alltoallv}). */
  public final void neighborAllToAllv(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    ExchangeCalls.neighborAllToAllv(
            begin("MPI_Neighbor_alltoallv"),
            sendbuf,
            new Spacing(sendcount, sdispls, typeOf(sendtype)),
            recvbuf,
            new Spacing(recvcount, rdispls, typeOf(recvtype)))
        .run();
  }

  /** Starts this form of {@code neighborAllToAllv}. */
  public final Request iNeighborAllToAllv(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return new Request(
        ExchangeCalls.neighborAllToAllv(
                begin("MPI_Ineighbor_alltoallv"),
                sendbuf,
                new Spacing(sendcount, sdispls, typeOf(sendtype)),
                recvbuf,
                new Spacing(recvcount, rdispls, typeOf(recvtype)))
            .start());
  }

  /** Starts this form of {@code neighborAllToAllv}. */
  public final Request iNeighborAllToAllv(
      @Nullable Buffer sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return iNeighborAllToAllv(
        (Object) sendbuf,
        sendcount,
        sdispls,
        sendtype,
        (Object) recvbuf,
        recvcount,
        rdispls,
        recvtype);
  }

  /** Combines the ranks' items for the root ({@code MPI_Reduce}). */
  public final void reduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    ReductionCalls.reduce(
            begin("MPI_Reduce"), sendbuf, recvbuf, count, typeOf(type), opOf(op), root)
        .run();
  }

  /** Starts this form of {@code reduce}. */
  public final Request iReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return new Request(
        ReductionCalls.reduce(
                begin("MPI_Ireduce"), sendbuf, recvbuf, count, typeOf(type), opOf(op), root)
            .start());
  }

  /** Starts this form of {@code reduce}. */
  public final Request iReduce(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return iReduce((Object) sendbuf, (Object) recvbuf, count, type, op, root);
  }

  /** Reduces in place: the result replaces the root's items ({@code MPI_Reduce}). */
  public final void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    ReductionCalls.reduce(begin("MPI_Reduce"), null, buf, count, typeOf(type), opOf(op), root)
        .run();
  }

  /** Starts this form of {@code reduce}. */
  public final Request iReduce(@Nullable Object buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return new Request(
        ReductionCalls.reduce(begin("MPI_Ireduce"), null, buf, count, typeOf(type), opOf(op), root)
            .start());
  }

  /** Starts this form of {@code reduce}. */
  public final Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return iReduce((Object) buf, count, type, op, root);
  }

  /** Combines the ranks' items for all ({@code MPI_Allreduce}). */
  public final void allReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.runAllReduce(state(), sendbuf, recvbuf, count, typeOf(type), opOf(op));
  }

  /** Starts this form of {@code allReduce}. */
  public final Request iAllReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.allReduce(
                begin("MPI_Iallreduce"), sendbuf, recvbuf, count, typeOf(type), opOf(op))
            .start());
  }

  /** Starts this form of {@code allReduce}. */
  public final Request iAllReduce(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iAllReduce((Object) sendbuf, (Object) recvbuf, count, type, op);
  }

  /** Reduces for all, in place ({@code MPI_Allreduce}). */
  public final void allReduce(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.runAllReduce(state(), null, buf, count, typeOf(type), opOf(op));
  }

  /** Starts this form of {@code allReduce}. */
  public final Request iAllReduce(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.allReduce(begin("MPI_Iallreduce"), null, buf, count, typeOf(type), opOf(op))
            .start());
  }

  /** Starts this form of {@code allReduce}. */
  public final Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iAllReduce((Object) buf, count, type, op);
  }

  /** Reduces, and gives each rank so many items of the result ({@code MPI_Reduce_scatter}). */
  public final void reduceScatter(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.reduceScatter(
            begin("MPI_Reduce_scatter"), sendbuf, recvbuf, recvcounts, typeOf(type), opOf(op))
        .run();
  }

  /** Starts this form of {@code reduceScatter}. */
  public final Request iReduceScatter(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.reduceScatter(
                begin("MPI_Ireduce_scatter"), sendbuf, recvbuf, recvcounts, typeOf(type), opOf(op))
            .start());
  }

  /** Starts this form of {@code reduceScatter}. */
  public final Request iReduceScatter(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] recvcounts, Datatype type, Op op)
      throws MPIException {
    return iReduceScatter((Object) sendbuf, (Object) recvbuf, recvcounts, type, op);
  }

  /**
   * Reduces, and leaves each rank's part at the start of its buffer ({@code MPI_Reduce_scatter}).
   */
  public final void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.reduceScatter(
            begin("MPI_Reduce_scatter"), null, buf, counts, typeOf(type), opOf(op))
        .run();
  }

  /** Starts this form of {@code reduceScatter}. */
  public final Request iReduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.reduceScatter(
                begin("MPI_Ireduce_scatter"), null, buf, counts, typeOf(type), opOf(op))
            .start());
  }

  /** Starts this form of {@code reduceScatter}. */
  public final Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return iReduceScatter((Object) buf, counts, type, op);
  }

  /**
   * Reduces, and gives each rank an equal part of the result ({@code MPI_Reduce_scatter_block}).
   */
  public final void reduceScatterBlock(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.reduceScatterBlock(
            begin("MPI_Reduce_scatter_block"), sendbuf, recvbuf, recvcount, typeOf(type), opOf(op))
        .run();
  }

  /** Starts this form of {@code reduceScatterBlock}. */
  public final Request iReduceScatterBlock(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.reduceScatterBlock(
                begin("MPI_Ireduce_scatter_block"),
                sendbuf,
                recvbuf,
                recvcount,
                typeOf(type),
                opOf(op))
            .start());
  }

  /** Starts this form of {@code reduceScatterBlock}. */
  public final Request iReduceScatterBlock(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int recvcount, Datatype type, Op op)
      throws MPIException {
    return iReduceScatterBlock((Object) sendbuf, (Object) recvbuf, recvcount, type, op);
  }

  /**
   * Reduces, and leaves each rank's equal part at the start of its buffer ({@code
   * MPI_Reduce_scatter_block}).
   */
  public final void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.reduceScatterBlock(
            begin("MPI_Reduce_scatter_block"), null, buf, count, typeOf(type), opOf(op))
        .run();
  }

  /** Starts this form of {@code reduceScatterBlock}. */
  public final Request iReduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.reduceScatterBlock(
                begin("MPI_Ireduce_scatter_block"), null, buf, count, typeOf(type), opOf(op))
            .start());
  }

  /** Starts this form of {@code reduceScatterBlock}. */
  public final Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iReduceScatterBlock((Object) buf, count, type, op);
  }

  /** Sets {@code inOutBuf[i] = inBuf[i] op inOutBuf[i]} ({@code MPI_Reduce_local}). */
  public static void reduceLocal(
      @Nullable Object inBuf, @Nullable Object inOutBuf, int count, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.reduceLocal(Errors.scope(), inBuf, inOutBuf, count, typeOf(type), opOf(op));
  }
}
