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
 *
 * <p>An error aborts the job. It is thrown as an {@link MPIException} only under {@link
 * MPI#ERRORS_RETURN}; see {@link #setErrhandler}.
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

  /**
   * Creates a communicator with the same group, topology, attributes and error handler, and a
   * context of its own ({@code MPI_Comm_dup}). Collective.
   */
  public Comm dup() throws MPIException {
    return new Comm(Derivations.dup(state(), "MPI_Comm_dup", Map.of()));
  }

  /**
   * Duplicates this communicator as {@link #dup} does, and gives the duplicate these hints ({@code
   * MPI_Comm_dup_with_info}). Collective.
   */
  public Comm dupWithInfo(Info info) throws MPIException {
    return new Comm(Derivations.dup(state(), "MPI_Comm_dup_with_info", Info.entriesOf(info)));
  }

  /**
   * Starts duplicating this communicator ({@code MPI_Comm_idup}). Collective.
   *
   * @return the duplicate, which may be used once its {@link #getRequest()} has completed
   */
  public Comm iDup() throws MPIException {
    return duplicateInto(new Comm(null));
  }

  /**
   * Duplicates this communicator as {@link #dup} does ({@code MPI_Comm_dup}). Collective.
   *
   * @throws IllegalStateException in place of an {@link MPIException}
   */
  @Override
  public Comm clone() {
    return MPIException.unchecked(this::dup);
  }

  /**
   * Returns the request of the {@link #iDup} that made this communicator ({@code MPI_Comm_idup}).
   *
   * @return null if another call made it
   */
  public final @Nullable Request getRequest() {
    return duplication;
  }

  /**
   * Returns the number of ranks ({@code MPI_Comm_size}). On an intercommunicator it counts the
   * local group.
   */
  public final int getSize() throws MPIException {
    return state().size();
  }

  /**
   * Returns the caller's rank, from 0 ({@code MPI_Comm_rank}). On an intercommunicator it is the
   * rank in the local group.
   */
  public final int getRank() throws MPIException {
    return state().rank();
  }

  /**
   * Returns this communicator's group ({@code MPI_Comm_group}). On an intercommunicator it is the
   * local group.
   */
  public final Group getGroup() throws MPIException {
    return new Group(state().channel.local());
  }

  /**
   * Compares two communicators ({@code MPI_Comm_compare}).
   *
   * @return {@link MPI#IDENT} if they are one communicator, {@link MPI#CONGRUENT} if they have the
   *     same members in the same order, {@link MPI#SIMILAR} if in another order, and else {@link
   *     MPI#UNEQUAL}
   */
  public static int compare(Comm comm1, Comm comm2) throws MPIException {
    return stateOf(comm1).compareWith(stateOf(comm2));
  }

  /**
   * Frees this communicator, which becomes null ({@code MPI_Comm_free}). Pending operations
   * complete as usual.
   *
   * @throws MPIException with {@link MPI#ERR_COMM} if it is predefined or null
   */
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

  /** Tells whether this is an intercommunicator ({@code MPI_Comm_test_inter}). */
  public final boolean isInter() throws MPIException {
    return state().isInter();
  }

  /**
   * Joins two disjoint groups in an intercommunicator ({@code MPI_Intercomm_create}). All ranks of
   * both groups call. This communicator is the one over which the two leaders talk, and matters
   * only at them.
   *
   * @param localComm the caller's group
   * @param localLeader its leader's rank in {@code localComm}
   * @param remoteLeader the other leader's rank in this communicator
   * @param tag the same at both leaders
   */
  public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
      throws MPIException {
    return new Intercomm(
        Bridges.intercomm(stateOf(localComm), localLeader, this::state, remoteLeader, tag));
  }

  /**
   * Returns the kind of this communicator's topology ({@code MPI_Topo_test}).
   *
   * @return {@link MPI#CART}, {@link MPI#GRAPH}, {@link MPI#DIST_GRAPH}, or {@link MPI#UNDEFINED}
   *     if it has none
   */
  public final int getTopology() throws MPIException {
    Topology topology = state().topology();
    return topology == null ? MPI.UNDEFINED : topology.kind();
  }

  /**
   * Adds hints to this communicator ({@code MPI_Comm_set_info}). They are kept for {@link
   * #getInfo}, and have no other effect.
   */
  public final void setInfo(Info info) throws MPIException {
    state().addInfo(Info.entriesOf(info));
  }

  /** Returns a copy of this communicator's hints ({@code MPI_Comm_get_info}). */
  public final Info getInfo() throws MPIException {
    return new Info(state().hints());
  }

  /**
   * Names this communicator on this rank, for errors and reports too ({@code MPI_Comm_set_name}).
   *
   * @param name cut to one character less than {@link MPI#MAX_OBJECT_NAME}, and stripped of
   *     trailing white space
   */
  public final void setName(String name) throws MPIException {
    state().setName(state().required(name, "the name"));
  }

  /**
   * Returns this communicator's name ({@code MPI_Comm_get_name}). That of a new communicator is
   * empty.
   */
  public final String getName() throws MPIException {
    return state().annotations().name();
  }

  /**
   * Creates a key for the attributes of communicators on this rank ({@code
   * MPI_Comm_create_keyval}).
   */
  public static int createKeyval() throws MPIException {
    return LocalRank.current().keyvals.create(Keyvals.Kind.COMMUNICATOR);
  }

  /**
   * Frees a key of {@link #createKeyval} ({@code MPI_Comm_free_keyval}). Attributes that were set
   * with it stay until they are deleted.
   *
   * @throws MPIException with {@link MPI#ERR_KEYVAL} if there is no such key
   */
  public static void freeKeyval(int keyval) throws MPIException {
    LocalRank.current().keyvals.free(Keyvals.Kind.COMMUNICATOR, keyval);
  }

  /**
   * Stores an attribute of this communicator ({@code MPI_Comm_set_attr}).
   *
   * @param keyval a key of {@link #createKeyval}
   * @param value kept as it is, not copied
   */
  public final void setAttr(int keyval, @Nullable Object value) throws MPIException {
    state().annotations().set(state(), keyval, value);
  }

  /**
   * Returns an attribute of this communicator ({@code MPI_Comm_get_attr}). {@link
   * MPI#WTIME_IS_GLOBAL} is a {@link Boolean}, and the other predefined attributes are {@link
   * Integer}s.
   *
   * @param keyval a key of {@link #createKeyval}, or a predefined one such as {@link MPI#TAG_UB}
   * @return the object that was stored, or null if the attribute is not set
   */
  public final @Nullable Object getAttr(int keyval) throws MPIException {
    return state().attribute(keyval);
  }

  /** Removes an attribute of this communicator, if it is set ({@code MPI_Comm_delete_attr}). */
  public final void deleteAttr(int keyval) throws MPIException {
    state().annotations().delete(state(), keyval);
  }

  /**
   * Chooses what the errors of calls on this communicator do ({@code MPI_Comm_set_errhandler}).
   * Communicators that are made from it later inherit the handler.
   *
   * @param errhandler {@link MPI#ERRORS_RETURN} to throw them; {@link MPI#ERRORS_ARE_FATAL} or
   *     {@link MPI#ERRORS_ABORT} to abort the job
   */
  public final void setErrhandler(Errhandler errhandler) throws MPIException {
    state().setErrhandler(Errhandler.policyOf(errhandler));
  }

  /** Returns this communicator's error handler ({@code MPI_Comm_get_errhandler}). */
  public final Errhandler getErrhandler() throws MPIException {
    return Errhandler.of(state().errhandler());
  }

  /**
   * Calls this communicator's error handler ({@code MPI_Comm_call_errhandler}). Under {@link
   * MPI#ERRORS_RETURN} nothing happens; any other handler aborts the job.
   *
   * @param errorCode an error class, such as {@link MPI#ERR_OTHER}
   */
  public void callErrhandler(int errorCode) throws MPIException {
    state().callErrhandler(errorCode);
  }

  /**
   * Ends the whole job, whatever the communicator, and prints the stack of this call ({@code
   * MPI_Abort}).
   *
   * @param errorcode the job's exit code
   */
  public final void abort(int errorcode) throws MPIException {
    Errors.abort(
        Job.current(),
        errorcode,
        new MpiError(MPI.ERR_OTHER, "MPI_Abort was called with error code " + errorcode, null));
  }

  /**
   * Sends a message in standard mode, and returns once the buffer may be reused ({@code MPI_Send}).
   * A short message is usually buffered (eager); a long one waits for its receive (rendezvous).
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public final void send(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    PointToPoint.send(state(), "MPI_Send", SendMode.STANDARD, buf, count, typeOf(type), dest, tag);
  }

  /**
   * Starts a standard send ({@code MPI_Isend}). The buffer must not change until the request has
   * completed.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public final Request iSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Request(
        PointToPoint.iSend(
            state(), "MPI_Isend", SendMode.STANDARD, buf, count, typeOf(type), dest, tag));
  }

  /**
   * Starts a standard send ({@code MPI_Isend}). The buffer must not change until the request has
   * completed.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public final Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return iSend((Object) buf, count, type, dest, tag);
  }

  /**
   * Creates a persistent request for a standard send ({@code MPI_Send_init}). Each {@link
   * Prequest#start} sends what the buffer holds then.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public final Prequest sendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Prequest(
        PointToPoint.sendInit(
            state(), "MPI_Send_init", SendMode.STANDARD, buf, count, typeOf(type), dest, tag));
  }

  /**
   * Creates a persistent request for a standard send ({@code MPI_Send_init}). Each {@link
   * Prequest#start} sends what the buffer holds then.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public final Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return sendInit((Object) buf, count, type, dest, tag);
  }

  /**
   * Sends a message in synchronous mode, and returns once a receive has matched it ({@code
   * MPI_Ssend}).
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public final void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    PointToPoint.send(
        state(), "MPI_Ssend", SendMode.SYNCHRONOUS, buf, count, typeOf(type), dest, tag);
  }

  /**
   * Starts a synchronous send ({@code MPI_Issend}). The request completes once a receive has
   * matched the message, and the buffer must not change until then.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public final Request isSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Request(
        PointToPoint.iSend(
            state(), "MPI_Issend", SendMode.SYNCHRONOUS, buf, count, typeOf(type), dest, tag));
  }

  /**
   * Starts a synchronous send ({@code MPI_Issend}). The request completes once a receive has
   * matched the message, and the buffer must not change until then.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public final Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return isSend((Object) buf, count, type, dest, tag);
  }

  /**
   * Creates a persistent request for a synchronous send ({@code MPI_Ssend_init}). Each {@link
   * Prequest#start} sends what the buffer holds then.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public final Prequest sSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Prequest(
        PointToPoint.sendInit(
            state(), "MPI_Ssend_init", SendMode.SYNCHRONOUS, buf, count, typeOf(type), dest, tag));
  }

  /**
   * Creates a persistent request for a synchronous send ({@code MPI_Ssend_init}). Each {@link
   * Prequest#start} sends what the buffer holds then.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public final Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return sSendInit((Object) buf, count, type, dest, tag);
  }

  /**
   * Sends a copy of a message, without waiting for its receive ({@code MPI_Bsend}). The copy counts
   * against the buffer of {@link MPI#attachBuffer} until it has left; with no buffer attached, a
   * message may have up to 4 KiB.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   * @throws MPIException with {@link MPI#ERR_BUFFER} if there is no room for the copy
   */
  public final void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    PointToPoint.send(state(), "MPI_Bsend", SendMode.BUFFERED, buf, count, typeOf(type), dest, tag);
  }

  /**
   * Starts a buffered send ({@code MPI_Ibsend}). The message is copied at the call. The copy counts
   * against the buffer of {@link MPI#attachBuffer} until it has left; with no buffer attached, a
   * message may have up to 4 KiB.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   * @throws MPIException with {@link MPI#ERR_BUFFER} if there is no room for the copy
   */
  public final Request ibSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Request(
        PointToPoint.iSend(
            state(), "MPI_Ibsend", SendMode.BUFFERED, buf, count, typeOf(type), dest, tag));
  }

  /**
   * Starts a buffered send ({@code MPI_Ibsend}). The message is copied at the call. The copy counts
   * against the buffer of {@link MPI#attachBuffer} until it has left; with no buffer attached, a
   * message may have up to 4 KiB.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   * @throws MPIException with {@link MPI#ERR_BUFFER} if there is no room for the copy
   */
  public final Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return ibSend((Object) buf, count, type, dest, tag);
  }

  /**
   * Creates a persistent request for a buffered send ({@code MPI_Bsend_init}). Each {@link
   * Prequest#start} sends what the buffer holds then.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public final Prequest bSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Prequest(
        PointToPoint.sendInit(
            state(), "MPI_Bsend_init", SendMode.BUFFERED, buf, count, typeOf(type), dest, tag));
  }

  /**
   * Creates a persistent request for a buffered send ({@code MPI_Bsend_init}). Each {@link
   * Prequest#start} sends what the buffer holds then.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public final Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return bSendInit((Object) buf, count, type, dest, tag);
  }

  /**
   * Sends a message in ready mode, for which the receive must be posted already ({@code
   * MPI_Rsend}). It runs as a standard send.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public final void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    PointToPoint.send(state(), "MPI_Rsend", SendMode.STANDARD, buf, count, typeOf(type), dest, tag);
  }

  /**
   * Starts a ready send ({@code MPI_Irsend}). The receive must be posted already. The buffer must
   * not change until the request has completed.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public final Request irSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Request(
        PointToPoint.iSend(
            state(), "MPI_Irsend", SendMode.STANDARD, buf, count, typeOf(type), dest, tag));
  }

  /**
   * Starts a ready send ({@code MPI_Irsend}). The receive must be posted already. The buffer must
   * not change until the request has completed.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public final Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return irSend((Object) buf, count, type, dest, tag);
  }

  /**
   * Creates a persistent request for a ready send ({@code MPI_Rsend_init}). Each {@link
   * Prequest#start} sends what the buffer holds then.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public final Prequest rSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Prequest(
        PointToPoint.sendInit(
            state(), "MPI_Rsend_init", SendMode.STANDARD, buf, count, typeOf(type), dest, tag));
  }

  /**
   * Creates a persistent request for a ready send ({@code MPI_Rsend_init}). Each {@link
   * Prequest#start} sends what the buffer holds then.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   */
  public final Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return rSendInit((Object) buf, count, type, dest, tag);
  }

  /**
   * Waits for a matching message and receives it ({@code MPI_Recv}).
   *
   * @param count the most items to receive
   * @param source the sender's rank, {@link MPI#ANY_SOURCE}, or {@link MPI#PROC_NULL} to receive
   *     nothing
   * @param tag the message's tag, or {@link MPI#ANY_TAG}
   * @return the message's source, tag and count
   * @throws MPIException with {@link MPI#ERR_TRUNCATE} if the message is longer than the receive
   */
  public final Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return new Status(PointToPoint.receive(state(), buf, count, typeOf(type), source, tag));
  }

  /**
   * Starts a receive ({@code MPI_Irecv}). The buffer must not be used until the request has
   * completed. A message that is too long fails the request with {@link MPI#ERR_TRUNCATE}.
   *
   * @param count the most items to receive
   * @param source the sender's rank, {@link MPI#ANY_SOURCE}, or {@link MPI#PROC_NULL} to receive
   *     nothing
   * @param tag the message's tag, or {@link MPI#ANY_TAG}
   */
  public final Request iRecv(@Nullable Object buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return new Request(PointToPoint.iReceive(state(), buf, count, typeOf(type), source, tag));
  }

  /**
   * Starts a receive ({@code MPI_Irecv}). The buffer must not be used until the request has
   * completed. A message that is too long fails the request with {@link MPI#ERR_TRUNCATE}.
   *
   * @param count the most items to receive
   * @param source the sender's rank, {@link MPI#ANY_SOURCE}, or {@link MPI#PROC_NULL} to receive
   *     nothing
   * @param tag the message's tag, or {@link MPI#ANY_TAG}
   */
  public final Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return iRecv((Object) buf, count, type, source, tag);
  }

  /**
   * Creates a persistent request for a receive ({@code MPI_Recv_init}). Each {@link Prequest#start}
   * receives one message.
   *
   * @param count the most items to receive
   * @param source the sender's rank, {@link MPI#ANY_SOURCE}, or {@link MPI#PROC_NULL} to receive
   *     nothing
   * @param tag the message's tag, or {@link MPI#ANY_TAG}
   */
  public final Prequest recvInit(
      @Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
    return new Prequest(PointToPoint.receiveInit(state(), buf, count, typeOf(type), source, tag));
  }

  /**
   * Creates a persistent request for a receive ({@code MPI_Recv_init}). Each {@link Prequest#start}
   * receives one message.
   *
   * @param count the most items to receive
   * @param source the sender's rank, {@link MPI#ANY_SOURCE}, or {@link MPI#PROC_NULL} to receive
   *     nothing
   * @param tag the message's tag, or {@link MPI#ANY_TAG}
   */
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

  /**
   * Starts sending a copy of an object, by Java's serialization. The object may be changed as soon
   * as this returns. The bindings have no such call.
   *
   * @param object a serializable object, or null; any other fails with {@link MPI#ERR_TYPE}
   * @param dest the rank that is to call {@link #recvObject}
   */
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
    return ObjectMessages.receiveOne(state(), "recvObject", type, source, tag);
  }

  /**
   * Sends one message and receives another, and waits for both ({@code MPI_Sendrecv}). The two
   * buffers may overlap.
   *
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   * @param recvcount the most items to receive
   * @param source the sender's rank, {@link MPI#ANY_SOURCE}, or {@link MPI#PROC_NULL} to receive
   *     nothing
   * @param recvtag the message's tag, or {@link MPI#ANY_TAG}
   * @return the status of the receive
   * @throws MPIException with {@link MPI#ERR_TRUNCATE} if the message is longer than the receive
   */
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

  /**
   * Sends a buffer's items, and receives a message in their place ({@code MPI_Sendrecv_replace}).
   *
   * @param count the items to send, and the most to receive
   * @param dest the receiver's rank, or {@link MPI#PROC_NULL} to send nothing
   * @param source the sender's rank, {@link MPI#ANY_SOURCE}, or {@link MPI#PROC_NULL} to receive
   *     nothing
   * @param recvtag the message's tag, or {@link MPI#ANY_TAG}
   * @return the status of the receive
   * @throws MPIException with {@link MPI#ERR_TRUNCATE} if the message is longer than the receive
   */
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

  /**
   * Waits for a matching message, and leaves it to be received ({@code MPI_Probe}).
   *
   * @param source the sender's rank, {@link MPI#ANY_SOURCE} or {@link MPI#PROC_NULL}
   * @param tag the message's tag, or {@link MPI#ANY_TAG}
   * @return the message's source, tag and count
   */
  public final Status probe(int source, int tag) throws MPIException {
    return new Status(requireNonNull(PointToPoint.probe(state(), "MPI_Probe", true, source, tag)));
  }

  /**
   * Looks for a matching message without waiting, and leaves it to be received ({@code
   * MPI_Iprobe}).
   *
   * @param source the sender's rank, {@link MPI#ANY_SOURCE} or {@link MPI#PROC_NULL}
   * @param tag the message's tag, or {@link MPI#ANY_TAG}
   * @return the message's source, tag and count, or null if there is no such message
   */
  public final @Nullable Status iProbe(int source, int tag) throws MPIException {
    return Status.ofNullable(PointToPoint.probe(state(), "MPI_Iprobe", false, source, tag));
  }

  /**
   * Packs items into a byte array, to be sent as {@link MPI#PACKED} ({@code MPI_Pack}).
   *
   * @param position the byte of {@code outbuf} at which to start
   * @return the position after the items, for the next call
   * @throws MPIException with {@link MPI#ERR_TRUNCATE} if they do not fit
   */
  public final int pack(
      @Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
      throws MPIException {
    return Packing.pack(state(), inbuf, incount, typeOf(type), outbuf, position);
  }

  /**
   * Unpacks items from a byte array that {@link #pack} has filled ({@code MPI_Unpack}).
   *
   * @param position the byte of {@code inbuf} at which to start
   * @param outcount exactly how many items to unpack
   * @return the position after the items, for the next call
   * @throws MPIException with {@link MPI#ERR_TRUNCATE} if {@code inbuf} ends before they do
   */
  public final int unpack(
      byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type)
      throws MPIException {
    return Packing.unpack(state(), inbuf, position, outbuf, outcount, typeOf(type));
  }

  /**
   * Returns the bytes that {@link #pack} takes for a number of items ({@code MPI_Pack_size}).
   *
   * @return the bytes, or {@link MPI#UNDEFINED} if they exceed an {@code int}
   */
  public final int packSize(int incount, Datatype type) throws MPIException {
    return Packing.size(state(), incount, typeOf(type));
  }

  /** Waits until every rank has entered the barrier ({@code MPI_Barrier}). */
  public final void barrier() throws MPIException {
    RootedCalls.barrier(begin("MPI_Barrier")).run();
  }

  /**
   * Enters a barrier without waiting ({@code MPI_Ibarrier}). The request completes once every rank
   * has entered it.
   */
  public final Request iBarrier() throws MPIException {
    return new Request(RootedCalls.barrier(begin("MPI_Ibarrier")).start());
  }

  /**
   * Copies the root's items to every rank ({@code MPI_Bcast}).
   *
   * @param buf read at the root, and filled elsewhere
   * @param root the root's rank; on an intercommunicator, {@link MPI#ROOT} at the root and {@link
   *     MPI#PROC_NULL} in the rest of its group
   */
  public final void bcast(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    RootedCalls.bcast(begin("MPI_Bcast"), buf, count, typeOf(type), root).run();
  }

  /**
   * Starts copying the root's items to every rank ({@code MPI_Ibcast}). MPI owns the buffers until
   * the request has completed.
   *
   * @param buf read at the root, and filled elsewhere
   * @param root the root's rank; on an intercommunicator, {@link MPI#ROOT} at the root and {@link
   *     MPI#PROC_NULL} in the rest of its group
   */
  public final Request iBcast(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    return new Request(
        RootedCalls.bcast(begin("MPI_Ibcast"), buf, count, typeOf(type), root).start());
  }

  /**
   * Starts copying the root's items to every rank ({@code MPI_Ibcast}). MPI owns the buffers until
   * the request has completed.
   *
   * @param buf read at the root, and filled elsewhere
   * @param root the root's rank; on an intercommunicator, {@link MPI#ROOT} at the root and {@link
   *     MPI#PROC_NULL} in the rest of its group
   */
  public final Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iBcast((Object) buf, count, type, root);
  }

  /**
   * Collects a block from each rank at the root, in rank order ({@code MPI_Gather}). The receive
   * arguments matter only at the root.
   *
   * @param sendbuf this rank's block; null at the root if its block is in place in {@code recvbuf}
   * @param recvcount the items from each rank, not their sum
   * @param root the root's rank; on an intercommunicator, {@link MPI#ROOT} at the root and {@link
   *     MPI#PROC_NULL} in the rest of its group
   */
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

  /**
   * Starts collecting a block from each rank at the root, in rank order ({@code MPI_Igather}). The
   * receive arguments matter only at the root. MPI owns the buffers until the request has
   * completed.
   *
   * @param sendbuf this rank's block; null at the root if its block is in place in {@code recvbuf}
   * @param recvcount the items from each rank, not their sum
   * @param root the root's rank; on an intercommunicator, {@link MPI#ROOT} at the root and {@link
   *     MPI#PROC_NULL} in the rest of its group
   */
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

  /**
   * Starts collecting a block from each rank at the root, in rank order ({@code MPI_Igather}). The
   * receive arguments matter only at the root. MPI owns the buffers until the request has
   * completed.
   *
   * @param sendbuf this rank's block; null at the root if its block is in place in {@code recvbuf}
   * @param recvcount the items from each rank, not their sum
   * @param root the root's rank; on an intercommunicator, {@link MPI#ROOT} at the root and {@link
   *     MPI#PROC_NULL} in the rest of its group
   */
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
   * Collects a block from each rank at the root, whose own block is in place ({@code MPI_Gather}).
   *
   * @param buf at the root, room for all blocks in rank order, with its own filled in ({@code
   *     MPI_IN_PLACE}); elsewhere, the block to send
   * @param count the items in one block
   */
  public final void gather(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    RootedCalls.gather(begin("MPI_Gather"), buf, count, typeOf(type), root).run();
  }

  /**
   * Starts collecting a block from each rank at the root, whose own block is in place ({@code
   * MPI_Igather}). MPI owns the buffers until the request has completed.
   *
   * @param buf at the root, room for all blocks in rank order, with its own filled in ({@code
   *     MPI_IN_PLACE}); elsewhere, the block to send
   * @param count the items in one block
   */
  public final Request iGather(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    return new Request(
        RootedCalls.gather(begin("MPI_Igather"), buf, count, typeOf(type), root).start());
  }

  /**
   * Starts collecting a block from each rank at the root, whose own block is in place ({@code
   * MPI_Igather}). MPI owns the buffers until the request has completed.
   *
   * @param buf at the root, room for all blocks in rank order, with its own filled in ({@code
   *     MPI_IN_PLACE}); elsewhere, the block to send
   * @param count the items in one block
   */
  public final Request iGather(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iGather((Object) buf, count, type, root);
  }

  /**
   * Collects blocks of varying size at the root ({@code MPI_Gatherv}). The receive arguments matter
   * only at the root.
   *
   * @param sendbuf this rank's block; null at the root if its block is in place in {@code recvbuf}
   * @param recvcount the items from each rank
   * @param displs where each rank's block starts in {@code recvbuf}, in extents of {@code recvtype}
   * @param root the root's rank; on an intercommunicator, {@link MPI#ROOT} at the root and {@link
   *     MPI#PROC_NULL} in the rest of its group
   */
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

  /**
   * Starts collecting blocks of varying size at the root ({@code MPI_Igatherv}). The receive
   * arguments matter only at the root. MPI owns the buffers until the request has completed.
   *
   * @param sendbuf this rank's block; null at the root if its block is in place in {@code recvbuf}
   * @param recvcount the items from each rank
   * @param displs where each rank's block starts in {@code recvbuf}, in extents of {@code recvtype}
   * @param root the root's rank; on an intercommunicator, {@link MPI#ROOT} at the root and {@link
   *     MPI#PROC_NULL} in the rest of its group
   */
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

  /**
   * Starts collecting blocks of varying size at the root ({@code MPI_Igatherv}). The receive
   * arguments matter only at the root. MPI owns the buffers until the request has completed.
   *
   * @param sendbuf this rank's block; null at the root if its block is in place in {@code recvbuf}
   * @param recvcount the items from each rank
   * @param displs where each rank's block starts in {@code recvbuf}, in extents of {@code recvtype}
   * @param root the root's rank; on an intercommunicator, {@link MPI#ROOT} at the root and {@link
   *     MPI#PROC_NULL} in the rest of its group
   */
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

  /**
   * Collects blocks of varying size, as the root ({@code MPI_Gatherv}). Only the root calls this
   * form, with its own block in place ({@code MPI_IN_PLACE}).
   *
   * @param recvcount the items from each rank
   * @param displs where each rank's block starts in {@code recvbuf}, in extents of {@code recvtype}
   */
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

  /**
   * Starts collecting blocks of varying size, as the root ({@code MPI_Igatherv}). Only the root
   * calls this form, with its own block in place ({@code MPI_IN_PLACE}). MPI owns the buffers until
   * the request has completed.
   *
   * @param recvcount the items from each rank
   * @param displs where each rank's block starts in {@code recvbuf}, in extents of {@code recvtype}
   */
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

  /**
   * Starts collecting blocks of varying size, as the root ({@code MPI_Igatherv}). Only the root
   * calls this form, with its own block in place ({@code MPI_IN_PLACE}). MPI owns the buffers until
   * the request has completed.
   *
   * @param recvcount the items from each rank
   * @param displs where each rank's block starts in {@code recvbuf}, in extents of {@code recvtype}
   */
  public final Request iGatherv(
      @Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
      throws MPIException {
    return iGatherv((Object) recvbuf, recvcount, displs, recvtype, root);
  }

  /**
   * Sends this rank's block to a root that collects blocks of varying size ({@code MPI_Gatherv}).
   * The root itself calls a form that has a receive buffer.
   */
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

  /**
   * Starts sending this rank's block to a root that collects blocks of varying size ({@code
   * MPI_Igatherv}). The root itself calls a form that has a receive buffer. MPI owns the buffers
   * until the request has completed.
   */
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

  /**
   * Starts sending this rank's block to a root that collects blocks of varying size ({@code
   * MPI_Igatherv}). The root itself calls a form that has a receive buffer. MPI owns the buffers
   * until the request has completed.
   */
  public final Request iGatherv(
      @Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
    return iGatherv((Object) sendbuf, sendcount, sendtype, root);
  }

  /**
   * Gives each rank one of the root's blocks, in rank order ({@code MPI_Scatter}). The send
   * arguments matter only at the root.
   *
   * @param sendcount the items for each rank, not their sum
   * @param recvbuf takes this rank's block; null at the root leaves its block in place
   * @param root the root's rank; on an intercommunicator, {@link MPI#ROOT} at the root and {@link
   *     MPI#PROC_NULL} in the rest of its group
   */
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

  /**
   * Starts giving each rank one of the root's blocks, in rank order ({@code MPI_Iscatter}). The
   * send arguments matter only at the root. MPI owns the buffers until the request has completed.
   *
   * @param sendcount the items for each rank, not their sum
   * @param recvbuf takes this rank's block; null at the root leaves its block in place
   * @param root the root's rank; on an intercommunicator, {@link MPI#ROOT} at the root and {@link
   *     MPI#PROC_NULL} in the rest of its group
   */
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

  /**
   * Starts giving each rank one of the root's blocks, in rank order ({@code MPI_Iscatter}). The
   * send arguments matter only at the root. MPI owns the buffers until the request has completed.
   *
   * @param sendcount the items for each rank, not their sum
   * @param recvbuf takes this rank's block; null at the root leaves its block in place
   * @param root the root's rank; on an intercommunicator, {@link MPI#ROOT} at the root and {@link
   *     MPI#PROC_NULL} in the rest of its group
   */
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
   * Gives each rank one of the root's blocks, and leaves the root's own in place ({@code
   * MPI_Scatter}).
   *
   * @param buf at the root, all blocks in rank order ({@code MPI_IN_PLACE}); elsewhere, room for
   *     one
   * @param count the items in one block
   */
  public final void scatter(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    RootedCalls.scatter(begin("MPI_Scatter"), buf, count, typeOf(type), root).run();
  }

  /**
   * Starts giving each rank one of the root's blocks, and leaves the root's own in place ({@code
   * MPI_Iscatter}). MPI owns the buffers until the request has completed.
   *
   * @param buf at the root, all blocks in rank order ({@code MPI_IN_PLACE}); elsewhere, room for
   *     one
   * @param count the items in one block
   */
  public final Request iScatter(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    return new Request(
        RootedCalls.scatter(begin("MPI_Iscatter"), buf, count, typeOf(type), root).start());
  }

  /**
   * Starts giving each rank one of the root's blocks, and leaves the root's own in place ({@code
   * MPI_Iscatter}). MPI owns the buffers until the request has completed.
   *
   * @param buf at the root, all blocks in rank order ({@code MPI_IN_PLACE}); elsewhere, room for
   *     one
   * @param count the items in one block
   */
  public final Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iScatter((Object) buf, count, type, root);
  }

  /**
   * Gives each rank one of the root's blocks, which vary in size ({@code MPI_Scatterv}). The send
   * arguments matter only at the root.
   *
   * @param sendcount the items for each rank
   * @param displs where each rank's block starts in {@code sendbuf}, in extents of {@code sendtype}
   * @param recvbuf takes this rank's block; null at the root leaves its block in place
   * @param root the root's rank; on an intercommunicator, {@link MPI#ROOT} at the root and {@link
   *     MPI#PROC_NULL} in the rest of its group
   */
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

  /**
   * Starts giving each rank one of the root's blocks, which vary in size ({@code MPI_Iscatterv}).
   * The send arguments matter only at the root. MPI owns the buffers until the request has
   * completed.
   *
   * @param sendcount the items for each rank
   * @param displs where each rank's block starts in {@code sendbuf}, in extents of {@code sendtype}
   * @param recvbuf takes this rank's block; null at the root leaves its block in place
   * @param root the root's rank; on an intercommunicator, {@link MPI#ROOT} at the root and {@link
   *     MPI#PROC_NULL} in the rest of its group
   */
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

  /**
   * Starts giving each rank one of the root's blocks, which vary in size ({@code MPI_Iscatterv}).
   * The send arguments matter only at the root. MPI owns the buffers until the request has
   * completed.
   *
   * @param sendcount the items for each rank
   * @param displs where each rank's block starts in {@code sendbuf}, in extents of {@code sendtype}
   * @param recvbuf takes this rank's block; null at the root leaves its block in place
   * @param root the root's rank; on an intercommunicator, {@link MPI#ROOT} at the root and {@link
   *     MPI#PROC_NULL} in the rest of its group
   */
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

  /**
   * Hands out blocks of varying size, as the root ({@code MPI_Scatterv}). Only the root calls this
   * form, and its own block stays in place ({@code MPI_IN_PLACE}).
   *
   * @param sendcount the items for each rank
   * @param displs where each rank's block starts in {@code sendbuf}, in extents of {@code sendtype}
   */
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

  /**
   * Starts handing out blocks of varying size, as the root ({@code MPI_Iscatterv}). Only the root
   * calls this form, and its own block stays in place ({@code MPI_IN_PLACE}). MPI owns the buffers
   * until the request has completed.
   *
   * @param sendcount the items for each rank
   * @param displs where each rank's block starts in {@code sendbuf}, in extents of {@code sendtype}
   */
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

  /**
   * Starts handing out blocks of varying size, as the root ({@code MPI_Iscatterv}). Only the root
   * calls this form, and its own block stays in place ({@code MPI_IN_PLACE}). MPI owns the buffers
   * until the request has completed.
   *
   * @param sendcount the items for each rank
   * @param displs where each rank's block starts in {@code sendbuf}, in extents of {@code sendtype}
   */
  public final Request iScatterv(
      @Nullable Buffer sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
      throws MPIException {
    return iScatterv((Object) sendbuf, sendcount, displs, sendtype, root);
  }

  /**
   * Receives this rank's block from a root that hands out blocks of varying size ({@code
   * MPI_Scatterv}). The root itself calls a form that has a send buffer.
   */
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

  /**
   * Starts receiving this rank's block from a root that hands out blocks of varying size ({@code
   * MPI_Iscatterv}). The root itself calls a form that has a send buffer. MPI owns the buffers
   * until the request has completed.
   */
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

  /**
   * Starts receiving this rank's block from a root that hands out blocks of varying size ({@code
   * MPI_Iscatterv}). The root itself calls a form that has a send buffer. MPI owns the buffers
   * until the request has completed.
   */
  public final Request iScatterv(
      @Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
    return iScatterv((Object) recvbuf, recvcount, recvtype, root);
  }

  /**
   * Collects a block from each rank at every rank, in rank order ({@code MPI_Allgather}).
   *
   * @param sendbuf this rank's block, or null if that is in place in {@code recvbuf}
   * @param recvcount the items from each rank, not their sum
   */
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

  /**
   * Starts collecting a block from each rank at every rank, in rank order ({@code MPI_Iallgather}).
   * MPI owns the buffers until the request has completed.
   *
   * @param sendbuf this rank's block, or null if that is in place in {@code recvbuf}
   * @param recvcount the items from each rank, not their sum
   */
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

  /**
   * Starts collecting a block from each rank at every rank, in rank order ({@code MPI_Iallgather}).
   * MPI owns the buffers until the request has completed.
   *
   * @param sendbuf this rank's block, or null if that is in place in {@code recvbuf}
   * @param recvcount the items from each rank, not their sum
   */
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

  /**
   * Collects a block from each rank at every rank, in place ({@code MPI_Allgather}).
   *
   * @param buf room for all blocks in rank order, with this rank's filled in ({@code MPI_IN_PLACE})
   * @param count the items in one block
   */
  public final void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
    ExchangeCalls.allGather(begin("MPI_Allgather"), null, 0, typeOf(type), buf, count, typeOf(type))
        .run();
  }

  /**
   * Starts collecting a block from each rank at every rank, in place ({@code MPI_Iallgather}). MPI
   * owns the buffers until the request has completed.
   *
   * @param buf room for all blocks in rank order, with this rank's filled in ({@code MPI_IN_PLACE})
   * @param count the items in one block
   */
  public final Request iAllGather(@Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return new Request(
        ExchangeCalls.allGather(
                begin("MPI_Iallgather"), null, 0, typeOf(type), buf, count, typeOf(type))
            .start());
  }

  /**
   * Starts collecting a block from each rank at every rank, in place ({@code MPI_Iallgather}). MPI
   * owns the buffers until the request has completed.
   *
   * @param buf room for all blocks in rank order, with this rank's filled in ({@code MPI_IN_PLACE})
   * @param count the items in one block
   */
  public final Request iAllGather(@Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iAllGather((Object) buf, count, type);
  }

  /**
   * Collects blocks of varying size at every rank ({@code MPI_Allgatherv}).
   *
   * @param sendbuf this rank's block, or null if that is in place in {@code recvbuf}
   * @param recvcount the items from each rank
   * @param displs where each rank's block starts in {@code recvbuf}, in extents of {@code recvtype}
   */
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

  /**
   * Starts collecting blocks of varying size at every rank ({@code MPI_Iallgatherv}). MPI owns the
   * buffers until the request has completed.
   *
   * @param sendbuf this rank's block, or null if that is in place in {@code recvbuf}
   * @param recvcount the items from each rank
   * @param displs where each rank's block starts in {@code recvbuf}, in extents of {@code recvtype}
   */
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

  /**
   * Starts collecting blocks of varying size at every rank ({@code MPI_Iallgatherv}). MPI owns the
   * buffers until the request has completed.
   *
   * @param sendbuf this rank's block, or null if that is in place in {@code recvbuf}
   * @param recvcount the items from each rank
   * @param displs where each rank's block starts in {@code recvbuf}, in extents of {@code recvtype}
   */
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

  /**
   * Collects blocks of varying size at every rank, in place ({@code MPI_Allgatherv}).
   *
   * @param recvbuf room for all blocks, with this rank's filled in ({@code MPI_IN_PLACE})
   * @param recvcount the items from each rank
   * @param displs where each rank's block starts in {@code recvbuf}, in extents of {@code recvtype}
   */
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

  /**
   * Starts collecting blocks of varying size at every rank, in place ({@code MPI_Iallgatherv}). MPI
   * owns the buffers until the request has completed.
   *
   * @param recvbuf room for all blocks, with this rank's filled in ({@code MPI_IN_PLACE})
   * @param recvcount the items from each rank
   * @param displs where each rank's block starts in {@code recvbuf}, in extents of {@code recvtype}
   */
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

  /**
   * Starts collecting blocks of varying size at every rank, in place ({@code MPI_Iallgatherv}). MPI
   * owns the buffers until the request has completed.
   *
   * @param recvbuf room for all blocks, with this rank's filled in ({@code MPI_IN_PLACE})
   * @param recvcount the items from each rank
   * @param displs where each rank's block starts in {@code recvbuf}, in extents of {@code recvtype}
   */
  public final Request iAllGatherv(
      @Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
      throws MPIException {
    return iAllGatherv((Object) recvbuf, recvcount, displs, recvtype);
  }

  /**
   * Sends a separate block to each rank, and receives one from each ({@code MPI_Alltoall}). Both
   * buffers hold their blocks in rank order.
   *
   * @param sendcount the items for each rank, not their sum
   * @param recvcount the items from each rank
   */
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

  /**
   * Starts sending a separate block to each rank, and receiving one from each ({@code
   * MPI_Ialltoall}). Both buffers hold their blocks in rank order. MPI owns the buffers until the
   * request has completed.
   *
   * @param sendcount the items for each rank, not their sum
   * @param recvcount the items from each rank
   */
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

  /**
   * Starts sending a separate block to each rank, and receiving one from each ({@code
   * MPI_Ialltoall}). Both buffers hold their blocks in rank order. MPI owns the buffers until the
   * request has completed.
   *
   * @param sendcount the items for each rank, not their sum
   * @param recvcount the items from each rank
   */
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

  /**
   * Exchanges blocks of varying size between all ranks ({@code MPI_Alltoallv}).
   *
   * @param sendcount the items for each rank
   * @param sdispls where each rank's block starts in {@code sendbuf}, in extents of {@code
   *     sendtype}
   * @param recvcount the items from each rank
   * @param rdispls where each rank's block starts in {@code recvbuf}, in extents of {@code
   *     recvtype}
   */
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

  /**
   * Starts exchanging blocks of varying size between all ranks ({@code MPI_Ialltoallv}). MPI owns
   * the buffers until the request has completed.
   *
   * @param sendcount the items for each rank
   * @param sdispls where each rank's block starts in {@code sendbuf}, in extents of {@code
   *     sendtype}
   * @param recvcount the items from each rank
   * @param rdispls where each rank's block starts in {@code recvbuf}, in extents of {@code
   *     recvtype}
   */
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

  /**
   * Starts exchanging blocks of varying size between all ranks ({@code MPI_Ialltoallv}). MPI owns
   * the buffers until the request has completed.
   *
   * @param sendcount the items for each rank
   * @param sdispls where each rank's block starts in {@code sendbuf}, in extents of {@code
   *     sendtype}
   * @param recvcount the items from each rank
   * @param rdispls where each rank's block starts in {@code recvbuf}, in extents of {@code
   *     recvtype}
   */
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
   * Exchanges blocks of varying size and datatype between all ranks ({@code MPI_Alltoallw}). Each
   * array has an entry for each rank.
   *
   * @param sDispls where each block starts in {@code sendBuf}, in bytes
   * @param rDispls where each block starts in {@code recvBuf}, in bytes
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

  /**
   * Exchanges blocks of varying size and datatype between all ranks ({@code MPI_Alltoallw}). Each
   * array has an entry for each rank.
   *
   * @param sDispls where each block starts in {@code sendBuf}, in bytes
   * @param rDispls where each block starts in {@code recvBuf}, in bytes
   */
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

  /**
   * Starts exchanging blocks of varying size and datatype between all ranks ({@code
   * MPI_Ialltoallw}). Each array has an entry for each rank. MPI owns the buffers until the request
   * has completed.
   *
   * @param sDispls where each block starts in {@code sendBuf}, in bytes
   * @param rDispls where each block starts in {@code recvBuf}, in bytes
   */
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

  /**
   * Starts exchanging blocks of varying size and datatype between all ranks ({@code
   * MPI_Ialltoallw}). Each array has an entry for each rank. MPI owns the buffers until the request
   * has completed.
   *
   * @param sDispls where each block starts in {@code sendBuf}, in bytes
   * @param rDispls where each block starts in {@code recvBuf}, in bytes
   */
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
   * Sends the same block to each neighbour in the topology, and receives one from each ({@code
   * MPI_Neighbor_allgather}). On a grid the neighbours are the lower and then the higher one of
   * each dimension, and the block of a missing one keeps its values.
   *
   * @param recvcount the items from each neighbour
   * @throws MPIException with {@link MPI#ERR_TOPOLOGY} if this communicator has no topology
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

  /**
   * Starts sending the same block to each neighbour in the topology, and receiving one from each
   * ({@code MPI_Ineighbor_allgather}). On a grid the neighbours are the lower and then the higher
   * one of each dimension, and the block of a missing one keeps its values. MPI owns the buffers
   * until the request has completed.
   *
   * @param recvcount the items from each neighbour
   * @throws MPIException with {@link MPI#ERR_TOPOLOGY} if this communicator has no topology
   */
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

  /**
   * Starts sending the same block to each neighbour in the topology, and receiving one from each
   * ({@code MPI_Ineighbor_allgather}). On a grid the neighbours are the lower and then the higher
   * one of each dimension, and the block of a missing one keeps its values. MPI owns the buffers
   * until the request has completed.
   *
   * @param recvcount the items from each neighbour
   * @throws MPIException with {@link MPI#ERR_TOPOLOGY} if this communicator has no topology
   */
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

  /**
   * Sends the same block to each neighbour, and receives blocks of varying size from them ({@code
   * MPI_Neighbor_allgatherv}). On a grid the neighbours are the lower and then the higher one of
   * each dimension, and the block of a missing one keeps its values.
   *
   * @param recvcount the items from each neighbour
   * @param displs where each neighbour's block starts in {@code recvbuf}, in extents of {@code
   *     recvtype}
   * @throws MPIException with {@link MPI#ERR_TOPOLOGY} if this communicator has no topology
   */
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

  /**
   * Starts sending the same block to each neighbour, and receiving blocks of varying size from them
   * ({@code MPI_Ineighbor_allgatherv}). On a grid the neighbours are the lower and then the higher
   * one of each dimension, and the block of a missing one keeps its values. MPI owns the buffers
   * until the request has completed.
   *
   * @param recvcount the items from each neighbour
   * @param displs where each neighbour's block starts in {@code recvbuf}, in extents of {@code
   *     recvtype}
   * @throws MPIException with {@link MPI#ERR_TOPOLOGY} if this communicator has no topology
   */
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

  /**
   * Starts sending the same block to each neighbour, and receiving blocks of varying size from them
   * ({@code MPI_Ineighbor_allgatherv}). On a grid the neighbours are the lower and then the higher
   * one of each dimension, and the block of a missing one keeps its values. MPI owns the buffers
   * until the request has completed.
   *
   * @param recvcount the items from each neighbour
   * @param displs where each neighbour's block starts in {@code recvbuf}, in extents of {@code
   *     recvtype}
   * @throws MPIException with {@link MPI#ERR_TOPOLOGY} if this communicator has no topology
   */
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
   * Sends a separate block to each neighbour in the topology, and receives one from each ({@code
   * MPI_Neighbor_alltoall}). On a grid the neighbours are the lower and then the higher one of each
   * dimension, and the block of a missing one keeps its values.
   *
   * @param sendcount the items for each neighbour
   * @param recvcount the items from each neighbour
   * @throws MPIException with {@link MPI#ERR_TOPOLOGY} if this communicator has no topology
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

  /**
   * Starts sending a separate block to each neighbour in the topology, and receiving one from each
   * ({@code MPI_Ineighbor_alltoall}). On a grid the neighbours are the lower and then the higher
   * one of each dimension, and the block of a missing one keeps its values. MPI owns the buffers
   * until the request has completed.
   *
   * @param sendcount the items for each neighbour
   * @param recvcount the items from each neighbour
   * @throws MPIException with {@link MPI#ERR_TOPOLOGY} if this communicator has no topology
   */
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

  /**
   * Starts sending a separate block to each neighbour in the topology, and receiving one from each
   * ({@code MPI_Ineighbor_alltoall}). On a grid the neighbours are the lower and then the higher
   * one of each dimension, and the block of a missing one keeps its values. MPI owns the buffers
   * until the request has completed.
   *
   * @param sendcount the items for each neighbour
   * @param recvcount the items from each neighbour
   * @throws MPIException with {@link MPI#ERR_TOPOLOGY} if this communicator has no topology
   */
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

  /**
   * Exchanges blocks of varying size with the neighbours in the topology ({@code
   * MPI_Neighbor_alltoallv}). On a grid the neighbours are the lower and then the higher one of
   * each dimension, and the block of a missing one keeps its values.
   *
   * @param sdispls where each neighbour's block starts in {@code sendbuf}, in extents of {@code
   *     sendtype}
   * @param rdispls where each neighbour's block starts in {@code recvbuf}, in extents of {@code
   *     recvtype}
   * @throws MPIException with {@link MPI#ERR_TOPOLOGY} if this communicator has no topology
   */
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

  /**
   * Starts exchanging blocks of varying size with the neighbours in the topology ({@code
   * MPI_Ineighbor_alltoallv}). On a grid the neighbours are the lower and then the higher one of
   * each dimension, and the block of a missing one keeps its values. MPI owns the buffers until the
   * request has completed.
   *
   * @param sdispls where each neighbour's block starts in {@code sendbuf}, in extents of {@code
   *     sendtype}
   * @param rdispls where each neighbour's block starts in {@code recvbuf}, in extents of {@code
   *     recvtype}
   * @throws MPIException with {@link MPI#ERR_TOPOLOGY} if this communicator has no topology
   */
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

  /**
   * Starts exchanging blocks of varying size with the neighbours in the topology ({@code
   * MPI_Ineighbor_alltoallv}). On a grid the neighbours are the lower and then the higher one of
   * each dimension, and the block of a missing one keeps its values. MPI owns the buffers until the
   * request has completed.
   *
   * @param sdispls where each neighbour's block starts in {@code sendbuf}, in extents of {@code
   *     sendtype}
   * @param rdispls where each neighbour's block starts in {@code recvbuf}, in extents of {@code
   *     recvtype}
   * @throws MPIException with {@link MPI#ERR_TOPOLOGY} if this communicator has no topology
   */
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

  /**
   * Combines the ranks' items element by element, and gives the root the result ({@code
   * MPI_Reduce}).
   *
   * @param sendbuf this rank's operands, or null if they are in {@code recvbuf}
   * @param recvbuf takes the result at the root; may be null elsewhere
   * @param root the root's rank; on an intercommunicator, {@link MPI#ROOT} at the root and {@link
   *     MPI#PROC_NULL} in the rest of its group
   */
  public final void reduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    ReductionCalls.reduce(
            begin("MPI_Reduce"), sendbuf, recvbuf, count, typeOf(type), opOf(op), root)
        .run();
  }

  /**
   * Starts combining the ranks' items element by element, for the root ({@code MPI_Ireduce}). MPI
   * owns the buffers until the request has completed.
   *
   * @param sendbuf this rank's operands, or null if they are in {@code recvbuf}
   * @param recvbuf takes the result at the root; may be null elsewhere
   * @param root the root's rank; on an intercommunicator, {@link MPI#ROOT} at the root and {@link
   *     MPI#PROC_NULL} in the rest of its group
   */
  public final Request iReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return new Request(
        ReductionCalls.reduce(
                begin("MPI_Ireduce"), sendbuf, recvbuf, count, typeOf(type), opOf(op), root)
            .start());
  }

  /**
   * Starts combining the ranks' items element by element, for the root ({@code MPI_Ireduce}). MPI
   * owns the buffers until the request has completed.
   *
   * @param sendbuf this rank's operands, or null if they are in {@code recvbuf}
   * @param recvbuf takes the result at the root; may be null elsewhere
   * @param root the root's rank; on an intercommunicator, {@link MPI#ROOT} at the root and {@link
   *     MPI#PROC_NULL} in the rest of its group
   */
  public final Request iReduce(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return iReduce((Object) sendbuf, (Object) recvbuf, count, type, op, root);
  }

  /**
   * Combines the ranks' items element by element, in place at the root ({@code MPI_Reduce}).
   *
   * @param buf this rank's operands, which the result replaces only at the root ({@code
   *     MPI_IN_PLACE})
   */
  public final void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    ReductionCalls.reduce(begin("MPI_Reduce"), null, buf, count, typeOf(type), opOf(op), root)
        .run();
  }

  /**
   * Starts combining the ranks' items element by element, in place at the root ({@code
   * MPI_Ireduce}). MPI owns the buffers until the request has completed.
   *
   * @param buf this rank's operands, which the result replaces only at the root ({@code
   *     MPI_IN_PLACE})
   */
  public final Request iReduce(@Nullable Object buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return new Request(
        ReductionCalls.reduce(begin("MPI_Ireduce"), null, buf, count, typeOf(type), opOf(op), root)
            .start());
  }

  /**
   * Starts combining the ranks' items element by element, in place at the root ({@code
   * MPI_Ireduce}). MPI owns the buffers until the request has completed.
   *
   * @param buf this rank's operands, which the result replaces only at the root ({@code
   *     MPI_IN_PLACE})
   */
  public final Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return iReduce((Object) buf, count, type, op, root);
  }

  /**
   * Combines the ranks' items element by element, and gives every rank the result ({@code
   * MPI_Allreduce}).
   *
   * @param sendbuf this rank's operands, or null if they are in {@code recvbuf}
   */
  public final void allReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.runAllReduce(state(), sendbuf, recvbuf, count, typeOf(type), opOf(op));
  }

  /**
   * Starts combining the ranks' items element by element, for every rank ({@code MPI_Iallreduce}).
   * MPI owns the buffers until the request has completed.
   *
   * @param sendbuf this rank's operands, or null if they are in {@code recvbuf}
   */
  public final Request iAllReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.allReduce(
                begin("MPI_Iallreduce"), sendbuf, recvbuf, count, typeOf(type), opOf(op))
            .start());
  }

  /**
   * Starts combining the ranks' items element by element, for every rank ({@code MPI_Iallreduce}).
   * MPI owns the buffers until the request has completed.
   *
   * @param sendbuf this rank's operands, or null if they are in {@code recvbuf}
   */
  public final Request iAllReduce(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iAllReduce((Object) sendbuf, (Object) recvbuf, count, type, op);
  }

  /**
   * Combines the ranks' items element by element, in place at every rank ({@code MPI_Allreduce}).
   *
   * @param buf this rank's operands, which the result replaces ({@code MPI_IN_PLACE})
   */
  public final void allReduce(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.runAllReduce(state(), null, buf, count, typeOf(type), opOf(op));
  }

  /**
   * Starts combining the ranks' items element by element, in place at every rank ({@code
   * MPI_Iallreduce}). MPI owns the buffers until the request has completed.
   *
   * @param buf this rank's operands, which the result replaces ({@code MPI_IN_PLACE})
   */
  public final Request iAllReduce(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.allReduce(begin("MPI_Iallreduce"), null, buf, count, typeOf(type), opOf(op))
            .start());
  }

  /**
   * Starts combining the ranks' items element by element, in place at every rank ({@code
   * MPI_Iallreduce}). MPI owns the buffers until the request has completed.
   *
   * @param buf this rank's operands, which the result replaces ({@code MPI_IN_PLACE})
   */
  public final Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iAllReduce((Object) buf, count, type, op);
  }

  /**
   * Combines the ranks' items, and gives each rank its part of the result ({@code
   * MPI_Reduce_scatter}).
   *
   * @param sendbuf as many operands as the counts add up to, or null if they are in {@code recvbuf}
   * @param recvcounts the items in each rank's part, the same array on all ranks
   */
  public final void reduceScatter(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.reduceScatter(
            begin("MPI_Reduce_scatter"), sendbuf, recvbuf, recvcounts, typeOf(type), opOf(op))
        .run();
  }

  /**
   * Starts combining the ranks' items, and giving each rank its part of the result ({@code
   * MPI_Ireduce_scatter}). MPI owns the buffers until the request has completed.
   *
   * @param sendbuf as many operands as the counts add up to, or null if they are in {@code recvbuf}
   * @param recvcounts the items in each rank's part, the same array on all ranks
   */
  public final Request iReduceScatter(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.reduceScatter(
                begin("MPI_Ireduce_scatter"), sendbuf, recvbuf, recvcounts, typeOf(type), opOf(op))
            .start());
  }

  /**
   * Starts combining the ranks' items, and giving each rank its part of the result ({@code
   * MPI_Ireduce_scatter}). MPI owns the buffers until the request has completed.
   *
   * @param sendbuf as many operands as the counts add up to, or null if they are in {@code recvbuf}
   * @param recvcounts the items in each rank's part, the same array on all ranks
   */
  public final Request iReduceScatter(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] recvcounts, Datatype type, Op op)
      throws MPIException {
    return iReduceScatter((Object) sendbuf, (Object) recvbuf, recvcounts, type, op);
  }

  /**
   * Combines the ranks' items in place, and gives each rank its part of the result ({@code
   * MPI_Reduce_scatter}).
   *
   * @param buf the operands for all parts; this rank's part of the result replaces their start
   *     ({@code MPI_IN_PLACE})
   * @param counts the items in each rank's part, the same array on all ranks
   */
  public final void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.reduceScatter(
            begin("MPI_Reduce_scatter"), null, buf, counts, typeOf(type), opOf(op))
        .run();
  }

  /**
   * Starts combining the ranks' items in place, and giving each rank its part of the result ({@code
   * MPI_Ireduce_scatter}). MPI owns the buffers until the request has completed.
   *
   * @param buf the operands for all parts; this rank's part of the result replaces their start
   *     ({@code MPI_IN_PLACE})
   * @param counts the items in each rank's part, the same array on all ranks
   */
  public final Request iReduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.reduceScatter(
                begin("MPI_Ireduce_scatter"), null, buf, counts, typeOf(type), opOf(op))
            .start());
  }

  /**
   * Starts combining the ranks' items in place, and giving each rank its part of the result ({@code
   * MPI_Ireduce_scatter}). MPI owns the buffers until the request has completed.
   *
   * @param buf the operands for all parts; this rank's part of the result replaces their start
   *     ({@code MPI_IN_PLACE})
   * @param counts the items in each rank's part, the same array on all ranks
   */
  public final Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return iReduceScatter((Object) buf, counts, type, op);
  }

  /**
   * Combines the ranks' items, and gives each rank an equal part of the result ({@code
   * MPI_Reduce_scatter_block}).
   *
   * @param sendbuf {@code recvcount} operands for each rank, or null if they are in {@code recvbuf}
   * @param recvcount the items in one part
   */
  public final void reduceScatterBlock(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.reduceScatterBlock(
            begin("MPI_Reduce_scatter_block"), sendbuf, recvbuf, recvcount, typeOf(type), opOf(op))
        .run();
  }

  /**
   * Starts combining the ranks' items, and giving each rank an equal part of the result ({@code
   * MPI_Ireduce_scatter_block}). MPI owns the buffers until the request has completed.
   *
   * @param sendbuf {@code recvcount} operands for each rank, or null if they are in {@code recvbuf}
   * @param recvcount the items in one part
   */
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

  /**
   * Starts combining the ranks' items, and giving each rank an equal part of the result ({@code
   * MPI_Ireduce_scatter_block}). MPI owns the buffers until the request has completed.
   *
   * @param sendbuf {@code recvcount} operands for each rank, or null if they are in {@code recvbuf}
   * @param recvcount the items in one part
   */
  public final Request iReduceScatterBlock(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int recvcount, Datatype type, Op op)
      throws MPIException {
    return iReduceScatterBlock((Object) sendbuf, (Object) recvbuf, recvcount, type, op);
  }

  /**
   * Combines the ranks' items in place, and gives each rank an equal part of the result ({@code
   * MPI_Reduce_scatter_block}).
   *
   * @param buf the operands for all parts; this rank's part of the result replaces their start
   *     ({@code MPI_IN_PLACE})
   * @param count the items in one part
   */
  public final void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.reduceScatterBlock(
            begin("MPI_Reduce_scatter_block"), null, buf, count, typeOf(type), opOf(op))
        .run();
  }

  /**
   * Starts combining the ranks' items in place, and giving each rank an equal part of the result
   * ({@code MPI_Ireduce_scatter_block}). MPI owns the buffers until the request has completed.
   *
   * @param buf the operands for all parts; this rank's part of the result replaces their start
   *     ({@code MPI_IN_PLACE})
   * @param count the items in one part
   */
  public final Request iReduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.reduceScatterBlock(
                begin("MPI_Ireduce_scatter_block"), null, buf, count, typeOf(type), opOf(op))
            .start());
  }

  /**
   * Starts combining the ranks' items in place, and giving each rank an equal part of the result
   * ({@code MPI_Ireduce_scatter_block}). MPI owns the buffers until the request has completed.
   *
   * @param buf the operands for all parts; this rank's part of the result replaces their start
   *     ({@code MPI_IN_PLACE})
   * @param count the items in one part
   */
  public final Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iReduceScatterBlock((Object) buf, count, type, op);
  }

  /**
   * Sets {@code inOutBuf[i] = inBuf[i] op inOutBuf[i]} on this rank, with no communication ({@code
   * MPI_Reduce_local}).
   */
  public static void reduceLocal(
      @Nullable Object inBuf, @Nullable Object inOutBuf, int count, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.reduceLocal(Errors.scope(), inBuf, inOutBuf, count, typeOf(type), opOf(op));
  }
}
