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
   * Creates a window on the start of a buffer ({@code MPI_Win_create}). Collective.
   *
   * @param base this rank's memory, which must not be a {@code boolean[]} or a confined segment;
   *     may be null for a size of 0
   * @param size in elements of the buffer, or bytes of a segment. It may exceed the buffer, but an
   *     access beyond the buffer fails with {@link MPI#ERR_DISP}.
   * @param dispUnit how many of those elements one unit of a displacement into this rank counts
   * @param info hints, as for {@link #setInfo}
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

  /**
   * Creates a window on the start of a buffer ({@code MPI_Win_create}). Collective.
   *
   * @param base this rank's memory; may be null for a size of 0
   * @param size in elements of the buffer. It may exceed the buffer, but an access beyond the
   *     buffer fails with {@link MPI#ERR_DISP}.
   * @param dispUnit how many of those elements one unit of a displacement into this rank counts
   * @param info hints, as for {@link #setInfo}
   */
  public Win(@Nullable Buffer base, int size, int dispUnit, Info info, Comm comm)
      throws MPIException {
    this((Object) base, size, dispUnit, info, comm);
  }

  /**
   * Creates a window on {@code base} or, if that is null or too small, on new memory that {@link
   * #getSegment} returns ({@code MPI_Win_allocate}, {@code MPI_Win_allocate_shared}). Collective.
   * Ranks on one host reach new memory without its owner's help.
   *
   * @param size in elements of {@code base}, or in bytes if that is null
   * @param dispUnit how many of those elements one unit of a displacement into this rank counts
   * @param info hints, as for {@link #setInfo}
   * @param flavor {@link #FLAVOR_PRIVATE} or {@link #FLAVOR_SHARED}, which behave alike
   * @throws MPIException with {@link MPI#ERR_NO_MEM} if the memory cannot be allocated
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

  /**
   * Creates a dynamic window, which has no memory until a rank calls {@link #attach} ({@code
   * MPI_Win_create_dynamic}). Collective.
   *
   * @param info hints, as for {@link #setInfo}
   */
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
   * Adds the start of a buffer to this dynamic window ({@code MPI_Win_attach}). Java has no
   * addresses, so displacements count bytes through the attachments in their order, each of which
   * starts at a multiple of 8.
   *
   * @param size in elements of the buffer, or bytes of a segment
   * @throws MPIException with {@link MPI#ERR_WIN} if the window is not dynamic, or has 64
   *     attachments already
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
   * Adds the start of a buffer to this dynamic window ({@code MPI_Win_attach}). Java has no
   * addresses, so displacements count bytes through the attachments in their order, each of which
   * starts at a multiple of 8.
   *
   * @param size in elements of the buffer; a size beyond its elements but within its bytes means
   *     all of it
   * @throws MPIException with {@link MPI#ERR_WIN} if the window is not dynamic, or has 64
   *     attachments already
   */
  public void attach(Buffer base, int size) throws MPIException {
    boolean inBytes = size <= state().view(base, true).byteSize() && size > base.capacity();
    attach((Object) base, inBytes ? base.capacity() : size);
  }

  /**
   * Removes a buffer from this dynamic window ({@code MPI_Win_detach}). The other attachments keep
   * their displacements.
   *
   * @throws MPIException with {@link MPI#ERR_BASE} if the buffer is not attached
   */
  public void detach(Object base) throws MPIException {
    Window w = state();
    if (!w.exposure.detach(w.view(base, true).segment())) {
      throw w.fail(MPI.ERR_BASE, "the buffer is not attached to " + w);
    }
  }

  /**
   * Removes a buffer from this dynamic window ({@code MPI_Win_detach}). The other attachments keep
   * their displacements.
   *
   * @throws MPIException with {@link MPI#ERR_BASE} if the buffer is not attached
   */
  public void detach(Buffer base) throws MPIException {
    detach((Object) base);
  }

  /** Returns the group of this window's ranks ({@code MPI_Win_get_group}). */
  public Group getGroup() throws MPIException {
    return new Group(state().communicator.channel.local());
  }

  /** Creates a key for the attributes of windows on this rank ({@code MPI_Win_create_keyval}). */
  public static int createKeyval() throws MPIException {
    return LocalRank.current().keyvals.create(Keyvals.Kind.WINDOW);
  }

  /**
   * Frees a key of {@link #createKeyval} ({@code MPI_Win_free_keyval}). Attributes that were set
   * with it stay until they are deleted.
   *
   * @throws MPIException with {@link MPI#ERR_KEYVAL} if there is no such key
   */
  public static void freeKeyval(int keyval) throws MPIException {
    LocalRank.current().keyvals.free(Keyvals.Kind.WINDOW, keyval);
  }

  /**
   * Waits for all ranks, and frees this window with any memory that it allocated ({@code
   * MPI_Win_free}).
   *
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} if an epoch of {@link #start}, {@link #post}
   *     or a lock is open
   */
  @Override
  public void free() throws MPIException {
    state().free();
    state = null;
  }

  /**
   * Starts writing items to a rank's window ({@code MPI_Put}). {@code origin} must not change until
   * the fence, unlock, flush or {@link #complete} that ends the access.
   *
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts writing items to a rank's window ({@code MPI_Put}). {@code origin} must not change until
   * the fence, unlock, flush or {@link #complete} that ends the access.
   *
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts writing items to a rank's window, with a request ({@code MPI_Rput}). {@code origin} may
   * be reused once the request has completed.
   *
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts writing items to a rank's window, with a request ({@code MPI_Rput}). {@code origin} may
   * be reused once the request has completed.
   *
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts reading items from a rank's window ({@code MPI_Get}). {@code origin} has them after the
   * fence, unlock, flush or {@link #complete} that ends the access.
   *
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts reading items from a rank's window ({@code MPI_Get}). {@code origin} has them after the
   * fence, unlock, flush or {@link #complete} that ends the access.
   *
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts reading items from a rank's window, with a request ({@code MPI_Rget}). {@code origin}
   * has them once the request has completed.
   *
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts reading items from a rank's window, with a request ({@code MPI_Rget}). {@code origin}
   * has them once the request has completed.
   *
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts combining items into a rank's window, each element atomically ({@code MPI_Accumulate}).
   * {@code origin} must not change until the fence, unlock, flush or {@link #complete} that ends
   * the access.
   *
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @param op a predefined operator, or {@link MPI#REPLACE}
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts combining items into a rank's window, each element atomically ({@code MPI_Accumulate}).
   * {@code origin} must not change until the fence, unlock, flush or {@link #complete} that ends
   * the access.
   *
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @param op a predefined operator, or {@link MPI#REPLACE}
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts combining items into a rank's window, each element atomically, with a request ({@code
   * MPI_Raccumulate}). {@code origin} may be reused once the request has completed.
   *
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @param op a predefined operator, or {@link MPI#REPLACE}
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts combining items into a rank's window, each element atomically, with a request ({@code
   * MPI_Raccumulate}). {@code origin} may be reused once the request has completed.
   *
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @param op a predefined operator, or {@link MPI#REPLACE}
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts combining items into a rank's window and fetching the old values, each element
   * atomically ({@code MPI_Get_accumulate}). {@code resultAddr} has them after the fence, unlock,
   * flush or {@link #complete} that ends the access.
   *
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @param op a predefined operator, {@link MPI#REPLACE}, or {@link MPI#NO_OP} to read only, in
   *     which case {@code origin} may be null
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts combining items into a rank's window and fetching the old values, each element
   * atomically ({@code MPI_Get_accumulate}). {@code resultAddr} has them after the fence, unlock,
   * flush or {@link #complete} that ends the access.
   *
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @param op a predefined operator, {@link MPI#REPLACE}, or {@link MPI#NO_OP} to read only, in
   *     which case {@code origin} may be null
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts combining items into a rank's window and fetching the old values, each element
   * atomically, with a request ({@code MPI_Rget_accumulate}). {@code resultAddr} has them once the
   * request has completed.
   *
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @param op a predefined operator, {@link MPI#REPLACE}, or {@link MPI#NO_OP} to read only, in
   *     which case {@code origin} may be null
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts combining items into a rank's window and fetching the old values, each element
   * atomically, with a request ({@code MPI_Rget_accumulate}). {@code resultAddr} has them once the
   * request has completed.
   *
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @param op a predefined operator, {@link MPI#REPLACE}, or {@link MPI#NO_OP} to read only, in
   *     which case {@code origin} may be null
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts combining one element into a rank's window and fetching the old value, atomically
   * ({@code MPI_Fetch_and_op}). {@code resultAddr} has it after the fence, unlock, flush or {@link
   * #complete} that ends the access.
   *
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @param op a predefined operator, {@link MPI#REPLACE}, or {@link MPI#NO_OP} to read only, in
   *     which case {@code origin} may be null
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts combining one element into a rank's window and fetching the old value, atomically
   * ({@code MPI_Fetch_and_op}). {@code resultAddr} has it after the fence, unlock, flush or {@link
   * #complete} that ends the access.
   *
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @param op a predefined operator, {@link MPI#REPLACE}, or {@link MPI#NO_OP} to read only, in
   *     which case {@code origin} may be null
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts replacing one element of a rank's window if it has the expected value, atomically
   * ({@code MPI_Compare_and_swap}).
   *
   * @param origin the new value
   * @param compareAddr the expected value
   * @param resultAddr has the old value, replaced or not, after the fence, unlock, flush or {@link
   *     #complete} that ends the access
   * @param targetType the datatype of one primitive
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Starts replacing one element of a rank's window if it has the expected value, atomically
   * ({@code MPI_Compare_and_swap}).
   *
   * @param origin the new value
   * @param compareAddr the expected value
   * @param resultAddr has the old value, replaced or not, after the fence, unlock, flush or {@link
   *     #complete} that ends the access
   * @param targetType the datatype of one primitive
   * @param targetRank a rank of the window, or {@link MPI#PROC_NULL} to do nothing
   * @param targetDisp where the access starts, in the target's displacement units; bytes in a
   *     dynamic window
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} outside an epoch, or {@link MPI#ERR_DISP}
   *     outside the target's window
   */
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

  /**
   * Completes all ranks' accesses to this window, and opens the next epoch ({@code MPI_Win_fence}).
   * Collective.
   *
   * @param assertion 0, or {@code MPI.MODE_NO} constants joined by bitwise or; with {@link
   *     MPI#MODE_NOSUCCEED} no epoch opens
   */
  public void fence(int assertion) throws MPIException {
    state().epochs.fence(assertion);
  }

  /**
   * Opens an epoch of access to a group of targets, which {@link #complete} ends ({@code
   * MPI_Win_start}). The first access to each target waits for its {@link #post}.
   *
   * @param assertion 0, or {@code MPI.MODE_NO} constants, which have no effect here
   */
  public void start(Group group, int assertion) throws MPIException {
    state().epochs.start(Group.stateOf(group), assertion);
  }

  /**
   * Completes this rank's accesses, and ends the epoch of {@link #start} ({@code
   * MPI_Win_complete}).
   */
  public void complete() throws MPIException {
    state().epochs.complete();
  }

  /**
   * Exposes this rank's window to a group of origins, until {@link #waitFor} or {@link #test} ends
   * the epoch ({@code MPI_Win_post}).
   *
   * @param assertion 0, or {@code MPI.MODE_NO} constants, which have no effect here
   */
  public void post(Group group, int assertion) throws MPIException {
    state().epochs.post(Group.stateOf(group), assertion);
  }

  /**
   * Waits until every origin has called {@link #complete}, and ends the epoch of {@link #post}
   * ({@code MPI_Win_wait}).
   */
  public void waitFor() throws MPIException {
    state().epochs.endExposure(true);
  }

  /**
   * Ends the epoch of {@link #post} if every origin has called {@link #complete}, without waiting
   * ({@code MPI_Win_test}).
   *
   * @return whether the epoch has ended
   */
  public boolean test() throws MPIException {
    return state().epochs.endExposure(false);
  }

  /**
   * Waits for the lock of one rank's window, and opens an epoch of access to it ({@code
   * MPI_Win_lock}).
   *
   * @param lockType {@link MPI#LOCK_EXCLUSIVE} or {@link MPI#LOCK_SHARED}
   * @param assertion 0, or {@link MPI#MODE_NOCHECK} to promise that no other rank's lock conflicts,
   *     so that none is taken
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} if this rank has an epoch of a lock or of
   *     {@link #start} open toward that rank, or under the hint {@code no_locks}
   */
  public void lock(int lockType, int rank, int assertion) throws MPIException {
    state().epochs.lock(lockType, rank, assertion);
  }

  /**
   * Completes the accesses to a rank, and ends the epoch of {@link #lock} ({@code MPI_Win_unlock}).
   */
  public void unlock(int rank) throws MPIException {
    state().epochs.unlock(rank);
  }

  /**
   * Opens an epoch of shared access to all ranks, which {@link #unlockAll} ends ({@code
   * MPI_Win_lock_all}). It is not collective. Another rank's lock is taken at the first access to
   * it.
   *
   * @param assertion 0, or {@link MPI#MODE_NOCHECK} to promise that no other rank's lock conflicts,
   *     so that none is taken
   */
  public void lockAll(int assertion) throws MPIException {
    state().epochs.lockAll(assertion);
  }

  /**
   * Completes all of this rank's accesses, and ends the epoch of {@link #lockAll} ({@code
   * MPI_Win_unlock_all}).
   */
  public void unlockAll() throws MPIException {
    state().epochs.unlockAll();
  }

  /**
   * Completes this rank's accesses to one rank, at both ends, and keeps the epoch open ({@code
   * MPI_Win_flush}).
   *
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} unless that rank is locked
   */
  public void flush(int targetRank) throws MPIException {
    state().epochs.flush("MPI_Win_flush", targetRank);
  }

  /**
   * Completes all of this rank's accesses, at both ends, and keeps the epoch open ({@code
   * MPI_Win_flush_all}).
   *
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} unless some rank is locked
   */
  public void flushAll() throws MPIException {
    state().epochs.flushAll("MPI_Win_flush_all");
  }

  /**
   * Waits until the buffers of the accesses to one rank may be reused ({@code
   * MPI_Win_flush_local}). It does the same as {@link #flush}.
   *
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} unless that rank is locked
   */
  public void flushLocal(int targetRank) throws MPIException {
    state().epochs.flush("MPI_Win_flush_local", targetRank);
  }

  /**
   * Waits until the buffers of all accesses may be reused ({@code MPI_Win_flush_local_all}). It
   * does the same as {@link #flushAll}.
   *
   * @throws MPIException with {@link MPI#ERR_RMA_SYNC} unless some rank is locked
   */
  public void flushLocalAll() throws MPIException {
    state().epochs.flushAll("MPI_Win_flush_local_all");
  }

  /**
   * Applies the accesses that have reached this rank, and orders its own loads and stores with them
   * ({@code MPI_Win_sync}). A rank that polls its own window's memory calls this in the loop.
   */
  public void sync() throws MPIException {
    state().epochs.sync();
  }

  /**
   * Chooses what the errors of calls on this window do ({@code MPI_Win_set_errhandler}). A new
   * window aborts the job, whatever its communicator does.
   *
   * @param errhandler {@link MPI#ERRORS_RETURN} to throw them; {@link MPI#ERRORS_ARE_FATAL} or
   *     {@link MPI#ERRORS_ABORT} to abort the job
   */
  public void setErrhandler(Errhandler errhandler) throws MPIException {
    state().setErrorHandling(Errhandler.policyOf(errhandler));
  }

  /** Returns this window's error handler ({@code MPI_Win_get_errhandler}). */
  public Errhandler getErrhandler() throws MPIException {
    return Errhandler.of(state().errhandler());
  }

  /**
   * Calls this window's error handler ({@code MPI_Win_call_errhandler}). Under {@link
   * MPI#ERRORS_RETURN} nothing happens; any other handler aborts the job.
   *
   * @param errorCode an error class, such as {@link MPI#ERR_OTHER}
   */
  public void callErrhandler(int errorCode) throws MPIException {
    state().callErrhandler(errorCode);
  }

  /**
   * Returns an attribute of this window ({@code MPI_Win_get_attr}). {@link MPI#WIN_SIZE} and {@link
   * MPI#WIN_DISP_UNIT} are {@link Integer}s that count bytes, or a {@link Long} for a size beyond
   * an {@code int}.
   *
   * @param keyval a key of {@link #createKeyval}, or a predefined one
   * @return the object that was stored, or null if the attribute is not set
   */
  public @Nullable Object getAttr(int keyval) throws MPIException {
    return state().attribute(keyval);
  }

  /**
   * Stores an attribute of this window ({@code MPI_Win_set_attr}).
   *
   * @param keyval a key of {@link #createKeyval}
   * @param value kept as it is, not copied
   */
  public void setAttr(int keyval, @Nullable Object value) throws MPIException {
    state().annotations.set(state(), keyval, value);
  }

  /** Removes an attribute of this window, if it is set ({@code MPI_Win_delete_attr}). */
  public void deleteAttr(int keyval) throws MPIException {
    state().annotations.delete(state(), keyval);
  }

  /** Returns a copy of this window's hints ({@code MPI_Win_get_info}). */
  public Info getInfo() throws MPIException {
    return new Info(state().hints());
  }

  /**
   * Adds hints to this window ({@code MPI_Win_set_info}). While {@code no_locks} is {@code true},
   * taking a lock is an error; other hints have no effect.
   */
  public void setInfo(Info info) throws MPIException {
    state().addInfo(Info.entriesOf(info));
  }

  /** Returns this window's name, which is empty at first ({@code MPI_Win_get_name}). */
  public String getName() throws MPIException {
    return state().annotations.name();
  }

  /**
   * Names this window on this rank, for errors and reports too ({@code MPI_Win_set_name}).
   *
   * @param name cut to one character less than {@link MPI#MAX_OBJECT_NAME}, and stripped of
   *     trailing white space
   */
  public void setName(String name) throws MPIException {
    state().setName(state().required(name, "the name"));
  }

  /**
   * Returns this rank's memory in the window. If the window allocated it, it is valid until {@link
   * #free}. The bindings have no such call.
   */
  public MemorySegment getSegment() throws MPIException {
    return state().exposure.memory();
  }
}
