package mpi;

import static mpi.Datatype.typeOf;
import static mpi.Op.opOf;

import io.jfabric.Domain;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.comm.Keyvals;
import io.jfabric.mpi.comm.LocalRank;
import io.jfabric.mpi.window.Exposure;
import io.jfabric.mpi.window.Window;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Memory that the ranks of a communicator reach one-sidedly. Sizes and displacement units count
 * elements of the window's buffer, and bytes in a segment. Every call takes any buffer; its form on
 * {@link Buffer} is the same call.
 *
 * <p>Which threads may call follows the level that {@link MPI#InitThread} provided. The buffers of
 * an access may be reused after the fence, unlock, flush or {@code complete} that ends it, or once
 * its request has completed; the window's own memory, once the window is freed.
 */
public final class Win implements Freeable {
  public static final int WIN_NULL = 0;
  public static final int FLAVOR_PRIVATE = 0;
  public static final int FLAVOR_SHARED = 1;

  private @Nullable Window state;

  /**
   * A window on the start of a buffer ({@code MPI_Win_create}). The size may exceed the buffer, but
   * an access beyond the buffer fails with {@link MPI#ERR_DISP}.
   */
  public Win(@Nullable Object base, long size, int dispUnit, Info info, Comm comm)
      throws MPIException {
    Communicator parent = Comm.stateOf(comm);
    state =
        Window.create(
            parent,
            "MPI_Win_create",
            Info.entriesOf(info),
            domain -> over(parent, domain, base, size, dispUnit));
  }

  /** A window on the start of a buffer ({@code MPI_Win_create}). */
  public Win(@Nullable Buffer base, int size, int dispUnit, Info info, Comm comm)
      throws MPIException {
    this((Object) base, size, dispUnit, info, comm);
  }

  /**
   * A window on {@code base} or, if that is null or too small, on new memory that {@link
   * #getSegment} gives ({@code MPI_Win_allocate}). Ranks on one host reach new memory without its
   * owner's help.
   */
  public Win(int size, int dispUnit, Info info, Comm comm, @Nullable Buffer base, int flavor)
      throws MPIException {
    Communicator parent = Comm.stateOf(comm);
    String call = flavor == FLAVOR_SHARED ? "MPI_Win_allocate_shared" : "MPI_Win_allocate";
    state =
        Window.create(
            parent,
            call,
            Info.entriesOf(info),
            domain -> {
              if (flavor != FLAVOR_PRIVATE && flavor != FLAVOR_SHARED) {
                throw parent.fail(
                    MPI.ERR_ARG,
                    "the flavor is " + flavor + " but must be FLAVOR_PRIVATE or FLAVOR_SHARED");
              }
              if (base != null && base.capacity() >= size) {
                return over(parent, domain, base, size, dispUnit);
              }
              long unitBytes = Window.checkedUnit(parent, size, dispUnit, base);
              return Exposure.allocate(
                  domain, (long) size * Window.elementBytes(parent, base), unitBytes);
            });
  }

  /** A window on what is attached later ({@code MPI_Win_create_dynamic}). */
  public Win(Info info, Comm comm) throws MPIException {
    state =
        Window.create(
            Comm.stateOf(comm), "MPI_Win_create_dynamic", Info.entriesOf(info), Exposure::dynamic);
  }

  private static Exposure over(
      Communicator parent, Domain domain, @Nullable Object base, long size, int dispUnit) {
    long unitBytes = Window.checkedUnit(parent, size, dispUnit, base);
    int elementBytes = Window.elementBytes(parent, base);
    long held = base == null ? 0 : parent.view(base, true).byteSize() / elementBytes;
    if (size > held && parent.engine.isObserved()) {
      domain
          .tools()
          .warn(
              "on rank "
                  + parent.engine.worldRank()
                  + ", the window of "
                  + Errors.callerIn(new Throwable())
                  + " has a size of "
                  + size
                  + " but its buffer has "
                  + held
                  + " elements; an access beyond them will fail");
    }
    return Exposure.of(
        domain,
        Window.memoryOf(parent, base, Math.min(size, held)),
        Math.min(size, Long.MAX_VALUE / elementBytes) * elementBytes,
        unitBytes);
  }

  private Window state() throws MPIException {
    if (state == null) {
      throw Errors.raise(MPI.ERR_WIN, "the window has been freed");
    }
    state.owner.checkRunning();
    return state;
  }

  /**
   * Adds the start of a buffer to a dynamic window. Java has no addresses, so displacements count
   * bytes through the attachments in their order, each of which starts at a multiple of 8.
   */
  public void attach(Object base, long size) throws MPIException {
    Window w = state();
    if (!w.exposure.attach(Window.memoryOf(w, base, size))) {
      throw w.fail(
          MPI.ERR_WIN,
          w.exposure.isDynamic()
              ? "a window takes " + Exposure.MAX_ATTACHMENTS + " attachments; detach one"
              : "only a dynamic window takes attachments");
    }
  }

  /**
   * Adds the start of a buffer. A size beyond its elements but within its bytes means all of it.
   */
  public void attach(Buffer base, int size) throws MPIException {
    boolean inBytes = size <= state().view(base, true).byteSize() && size > base.capacity();
    attach((Object) base, inBytes ? base.capacity() : size);
  }

  /** Removes an attached buffer. */
  public void detach(Object base) throws MPIException {
    Window w = state();
    if (!w.exposure.detach(w.view(base, true).segment())) {
      throw w.fail(MPI.ERR_BASE, "the buffer is not attached to " + w);
    }
  }

  /** Removes an attached buffer. */
  public void detach(Buffer base) throws MPIException {
    detach((Object) base);
  }

  /** The ranks of the window. */
  public Group getGroup() throws MPIException {
    return new Group(state().communicator.channel.local());
  }

  /** A key for the attributes of windows. */
  public static int createKeyval() throws MPIException {
    return LocalRank.current().keyvals.create(Keyvals.Kind.WINDOW);
  }

  public static void freeKeyval(int keyval) throws MPIException {
    LocalRank.current().keyvals.free(Keyvals.Kind.WINDOW, keyval);
  }

  /** Waits for all ranks, and withdraws the memory. */
  @Override
  public void free() throws MPIException {
    state().free();
    state = null;
  }

  /** Writes to a target ({@code MPI_Put}). */
  public void put(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      long targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    Window w = state();
    Window.release(
        w.put(
            "MPI_Put",
            origin,
            orgCount,
            typeOf(orgType),
            w.place("MPI_Put", targetRank, targetDisp, targetCount, typeOf(targetType))));
  }

  /** Writes to a target ({@code MPI_Put}). */
  public void put(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    put((Object) origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
  }

  /** {@code put} with a request. */
  public Request rPut(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      long targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    Window w = state();
    return new Request(
        w.request(
            w.put(
                "MPI_Rput",
                origin,
                orgCount,
                typeOf(orgType),
                w.place("MPI_Rput", targetRank, targetDisp, targetCount, typeOf(targetType)))));
  }

  /** {@code put} with a request. */
  public Request rPut(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    return rPut(
        (Object) origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
  }

  /** Reads from a target ({@code MPI_Get}). */
  public void get(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      long targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    Window w = state();
    Window.release(
        w.get(
            "MPI_Get",
            origin,
            orgCount,
            typeOf(orgType),
            w.place("MPI_Get", targetRank, targetDisp, targetCount, typeOf(targetType))));
  }

  /** Reads from a target ({@code MPI_Get}). */
  public void get(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    get((Object) origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
  }

  /** {@code get} with a request. */
  public Request rGet(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      long targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    Window w = state();
    return new Request(
        w.request(
            w.get(
                "MPI_Rget",
                origin,
                orgCount,
                typeOf(orgType),
                w.place("MPI_Rget", targetRank, targetDisp, targetCount, typeOf(targetType)))));
  }

  /** {@code get} with a request. */
  public Request rGet(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    return rGet(
        (Object) origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
  }

  /** Combines items into a target's, each element atomically ({@code MPI_Accumulate}). */
  public void accumulate(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      long targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    Window w = state();
    Window.release(
        w.accumulate(
            "MPI_Accumulate",
            origin,
            orgCount,
            typeOf(orgType),
            null,
            0,
            null,
            w.place("MPI_Accumulate", targetRank, targetDisp, targetCount, typeOf(targetType)),
            opOf(op)));
  }

  /** Combines items into a target's, each element atomically ({@code MPI_Accumulate}). */
  public void accumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    accumulate(
        (Object) origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op);
  }

  /** {@code accumulate} with a request. */
  public Request rAccumulate(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      long targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    Window w = state();
    return new Request(
        w.request(
            w.accumulate(
                "MPI_Raccumulate",
                origin,
                orgCount,
                typeOf(orgType),
                null,
                0,
                null,
                w.place("MPI_Raccumulate", targetRank, targetDisp, targetCount, typeOf(targetType)),
                opOf(op))));
  }

  /** {@code accumulate} with a request. */
  public Request rAccumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    return rAccumulate(
        (Object) origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op);
  }

  /** Accumulates, and fetches the old values ({@code MPI_Get_accumulate}). */
  public void getAccumulate(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      @Nullable Object resultAddr,
      int resultCount,
      Datatype resultType,
      int targetRank,
      long targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    Window w = state();
    Window.release(
        w.accumulate(
            "MPI_Get_accumulate",
            origin,
            orgCount,
            typeOf(orgType),
            resultAddr,
            resultCount,
            typeOf(w.required(resultType, "resultType")),
            w.place("MPI_Get_accumulate", targetRank, targetDisp, targetCount, typeOf(targetType)),
            opOf(op)));
  }

  /** Accumulates, and fetches the old values ({@code MPI_Get_accumulate}). */
  public void getAccumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      @Nullable Buffer resultAddr,
      int resultCount,
      Datatype resultType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    getAccumulate(
        (Object) origin,
        orgCount,
        orgType,
        (Object) resultAddr,
        resultCount,
        resultType,
        targetRank,
        targetDisp,
        targetCount,
        targetType,
        op);
  }

  /** {@code getAccumulate} with a request. */
  public Request rGetAccumulate(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      @Nullable Object resultAddr,
      int resultCount,
      Datatype resultType,
      int targetRank,
      long targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    Window w = state();
    return new Request(
        w.request(
            w.accumulate(
                "MPI_Rget_accumulate",
                origin,
                orgCount,
                typeOf(orgType),
                resultAddr,
                resultCount,
                typeOf(w.required(resultType, "resultType")),
                w.place(
                    "MPI_Rget_accumulate", targetRank, targetDisp, targetCount, typeOf(targetType)),
                opOf(op))));
  }

  /** {@code getAccumulate} with a request. */
  public Request rGetAccumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      @Nullable Buffer resultAddr,
      int resultCount,
      Datatype resultType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    return rGetAccumulate(
        (Object) origin,
        orgCount,
        orgType,
        (Object) resultAddr,
        resultCount,
        resultType,
        targetRank,
        targetDisp,
        targetCount,
        targetType,
        op);
  }

  /** {@code getAccumulate} of one element. */
  public void fetchAndOp(
      @Nullable Object origin,
      Object resultAddr,
      Datatype dataType,
      int targetRank,
      long targetDisp,
      Op op)
      throws MPIException {
    Window w = state();
    Window.release(
        w.accumulate(
            "MPI_Fetch_and_op",
            origin,
            1,
            typeOf(dataType),
            resultAddr,
            1,
            typeOf(dataType),
            w.place("MPI_Fetch_and_op", targetRank, targetDisp, 1, typeOf(dataType)),
            opOf(op)));
  }

  /** {@code getAccumulate} of one element. */
  public void fetchAndOp(
      @Nullable Buffer origin,
      Buffer resultAddr,
      Datatype dataType,
      int targetRank,
      int targetDisp,
      Op op)
      throws MPIException {
    fetchAndOp((Object) origin, (Object) resultAddr, dataType, targetRank, targetDisp, op);
  }

  /** Replaces one element if it has the expected value, and fetches the old one. */
  public void compareAndSwap(
      Object origin,
      Object compareAddr,
      Object resultAddr,
      Datatype targetType,
      int targetRank,
      long targetDisp)
      throws MPIException {
    Window w = state();
    Window.release(
        w.compareAndSwap(
            "MPI_Compare_and_swap",
            origin,
            compareAddr,
            resultAddr,
            typeOf(targetType),
            w.place("MPI_Compare_and_swap", targetRank, targetDisp, 1, typeOf(targetType))));
  }

  /** Replaces one element if it has the expected value, and fetches the old one. */
  public void compareAndSwap(
      Buffer origin,
      Buffer compareAddr,
      Buffer resultAddr,
      Datatype targetType,
      int targetRank,
      int targetDisp)
      throws MPIException {
    compareAndSwap(
        (Object) origin,
        (Object) compareAddr,
        (Object) resultAddr,
        targetType,
        targetRank,
        targetDisp);
  }

  /** Completes all ranks' accesses, and opens the next epoch. */
  public void fence(int assertion) throws MPIException {
    state().epochs.fence(assertion);
  }

  /** Opens an epoch of access to a group, whose members must {@link #post}. */
  public void start(Group group, int assertion) throws MPIException {
    state().epochs.start(Group.stateOf(group), assertion);
  }

  /** Ends the epoch of {@link #start}. */
  public void complete() throws MPIException {
    state().epochs.complete();
  }

  /** Opens an epoch of exposure to a group. */
  public void post(Group group, int assertion) throws MPIException {
    state().epochs.post(Group.stateOf(group), assertion);
  }

  /** Ends the epoch of {@link #post}, once the whole group has called {@link #complete}. */
  public void waitFor() throws MPIException {
    state().epochs.endExposure(true);
  }

  /** Like {@link #waitFor}, but false where that would wait. */
  public boolean test() throws MPIException {
    return state().epochs.endExposure(false);
  }

  /** Opens an epoch of access to one rank, by taking its window's lock. */
  public void lock(int lockType, int rank, int assertion) throws MPIException {
    state().epochs.lock(lockType, rank, assertion);
  }

  /** Completes the accesses to a rank, and ends the epoch of {@link #lock}. */
  public void unlock(int rank) throws MPIException {
    state().epochs.unlock(rank);
  }

  /** Opens an epoch of shared access to all ranks. */
  public void lockAll(int assertion) throws MPIException {
    state().epochs.lockAll(assertion);
  }

  /** Completes all accesses, and ends the epoch of {@link #lockAll}. */
  public void unlockAll() throws MPIException {
    state().epochs.unlockAll();
  }

  /** Completes the accesses to a locked rank. */
  public void flush(int targetRank) throws MPIException {
    state().epochs.flush("MPI_Win_flush", targetRank);
  }

  /** Completes the accesses to all locked ranks. */
  public void flushAll() throws MPIException {
    state().epochs.flushAll("MPI_Win_flush_all");
  }

  /** Frees the buffers of the accesses to a locked rank, by completing them. */
  public void flushLocal(int targetRank) throws MPIException {
    state().epochs.flush("MPI_Win_flush_local", targetRank);
  }

  /** Frees the buffers of all accesses, by completing them. */
  public void flushLocalAll() throws MPIException {
    state().epochs.flushAll("MPI_Win_flush_local_all");
  }

  /** Brings this rank's loads and stores in step with the others' accesses. */
  public void sync() throws MPIException {
    state().epochs.sync();
  }

  /** Chooses what errors do here; a new window aborts. */
  public void setErrhandler(Errhandler errhandler) throws MPIException {
    state().setErrorHandling(Errhandler.policyOf(errhandler));
  }

  /** What errors do here. */
  public Errhandler getErrhandler() throws MPIException {
    return Errhandler.of(state().errhandler());
  }

  /** Aborts the job, unless the handler is {@link MPI#ERRORS_RETURN}. */
  public void callErrhandler(int errorCode) throws MPIException {
    state().callErrhandler(errorCode);
  }

  /** The attribute, or null if it is not set. The predefined ones count bytes. */
  public @Nullable Object getAttr(int keyval) throws MPIException {
    return state().attribute(keyval);
  }

  /** Sets an attribute. */
  public void setAttr(int keyval, @Nullable Object value) throws MPIException {
    state().annotations.set(state(), keyval, value);
  }

  /** Removes an attribute. */
  public void deleteAttr(int keyval) throws MPIException {
    state().annotations.delete(state(), keyval);
  }

  /** A copy of the hints. */
  public Info getInfo() throws MPIException {
    return new Info(state().hints());
  }

  /** Adds hints. While {@code no_locks} is {@code true}, taking a lock is an error. */
  public void setInfo(Info info) throws MPIException {
    state().addInfo(Info.entriesOf(info));
  }

  /** The name, which is empty at first. */
  public String getName() throws MPIException {
    return state().annotations.name();
  }

  /** Names the window on this rank, for errors and reports too. */
  public void setName(String name) throws MPIException {
    state().setName(state().required(name, "the name"));
  }

  /** This rank's memory, which is valid until {@link #free} if the window allocated it. */
  public MemorySegment getSegment() throws MPIException {
    return state().exposure.memory();
  }
}
