package mpi;

import static java.util.Objects.requireNonNull;

import io.jfabric.Domain;
import io.jfabric.FabricException;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Operator;
import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import io.jfabric.mpi.window.Accumulator;
import io.jfabric.mpi.window.Exposure;
import io.jfabric.mpi.window.Locks;
import io.jfabric.mpi.window.Place;
import io.jfabric.mpi.window.RemoteAccess;
import io.jfabric.mpi.window.Targets;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One rank's side of a window, for which a {@link Win} is the handle. */
final class Window extends ErrorScope {
  /** Checks a rank's arguments, and makes its memory of a window. */
  interface Source {
    Exposure expose(Domain domain) throws MPIException;
  }

  /** A duplicate of the window's communicator, whose errors are the window's. */
  final Communicator communicator;

  final Annotations annotations = new Annotations(Keyvals.Kind.WINDOW, "");
  final Exposure exposure;
  final Targets targets;
  final Epochs epochs;
  private final Accumulator accumulator;
  private final Runnable closer;

  private Window(Communicator communicator, Exposure exposure, long[] cards) {
    super(communicator.owner, communicator.engine, MPI.ERRORS_ARE_FATAL);
    this.communicator = communicator;
    this.exposure = exposure;
    targets = new Targets(engine, communicator.channel, cards, exposure.isDynamic());
    Locks locks = new Locks(targets);
    accumulator = new Accumulator(targets, locks);
    epochs = new Epochs(this, communicator, targets, locks);
    closer = exposure::close;
  }

  /** Makes a window on all ranks or on none. The source checks this rank's arguments. */
  static Window create(Communicator parent, String call, @Nullable Info info, Source source)
      throws MPIException {
    if (parent.isInter()) {
      throw parent.fail(
          MPI.ERR_COMM, "a window needs an intracommunicator; merge the groups first");
    }
    if (parent.size() > Locks.MAX_RANKS) {
      throw parent.fail(
          MPI.ERR_COMM,
          "a window has at most "
              + Locks.MAX_RANKS
              + " ranks, not "
              + parent.size()
              + "; split the communicator");
    }
    Communicator own = Derivations.dup(parent, call, null);
    Exposure exposure = null;
    long[] cards;
    try {
      MPIException error = null;
      try {
        exposure = expose(parent, source);
      } catch (MPIException e) {
        error = e;
      }
      AllOrNone.raise(parent, call, error);
      cards = Derivations.share(own, call, requireNonNull(exposure).card());
    } catch (MPIException e) {
      withdraw(own, call, exposure);
      throw e;
    }

    Window window = new Window(own, exposure, cards);
    window.setErrorHandling(MPI.ERRORS_ARE_FATAL);
    window.setName("");
    window.addInfo(info);
    own.owner.closers().add(window.closer);
    own.owner.opened(own, "a window of " + call + " that was never freed");
    return window;
  }

  private static Exposure expose(Communicator parent, Source source) throws MPIException {
    try {
      return source.expose(parent.engine.domain());
    } catch (FabricException e) {
      throw parent.handle(Errors.make(MPI.ERR_NO_MEM, String.valueOf(e.getMessage()), e));
    }
  }

  /** Returns once all ranks have given up their memory, so that the next window can have it. */
  private static void withdraw(Communicator own, String call, @Nullable Exposure exposure)
      throws MPIException {
    if (exposure != null) {
      exposure.close();
    }
    try {
      RootedCalls.barrier(own.collective(call)).run();
    } finally {
      own.free();
    }
  }

  /** Checks a window's size and displacement unit, and gives the unit in bytes. */
  static long checkedUnit(ErrorScope scope, long size, int dispUnit, @Nullable Object buffer)
      throws MPIException {
    if (size < 0) {
      throw scope.fail(MPI.ERR_SIZE, "the window's size is " + size + " but must be 0 or more");
    }
    if (dispUnit <= 0) {
      throw scope.fail(
          MPI.ERR_DISP, "the displacement unit is " + dispUnit + " but must be 1 or more");
    }
    return (long) dispUnit * elementBytes(scope, buffer);
  }

  static int elementBytes(ErrorScope scope, @Nullable Object buffer) throws MPIException {
    return buffer == null ? 1 : scope.view(buffer, true).indexBytes();
  }

  /** The first so many elements of a buffer, as memory that peers can reach. */
  static MemorySegment memoryOf(ErrorScope scope, @Nullable Object buffer, long size)
      throws MPIException {
    if (size == 0 && buffer == null) {
      return MemorySegment.NULL;
    }
    View view = scope.view(buffer, true);
    if (!view.isTransferable()) {
      throw scope.fail(
          MPI.ERR_BUFFER,
          "a window cannot lie in a boolean[] or a confined segment; use a byte[] or Arena.ofShared");
    }
    if (size < 0 || size > view.byteSize() / view.indexBytes()) {
      throw scope.fail(
          MPI.ERR_SIZE,
          "the size is "
              + size
              + " but the buffer has "
              + view.byteSize() / view.indexBytes()
              + " elements");
    }
    return view.segment().asSlice(0, size * view.indexBytes());
  }

  void setErrorHandling(Errhandler handler) throws MPIException {
    setErrhandler(handler);
    communicator.setErrhandler(handler);
  }

  void setName(String name) {
    annotations.setName(name);
    communicator.setName(name.isBlank() ? "window " + communicator.channel.context() : name);
  }

  @Nullable Object attribute(int key) throws MPIException {
    long bytes = exposure.sizeBytes();
    return switch (key) {
      case MPI.WIN_BASE -> Long.valueOf(exposure.memory().address());
      case MPI.WIN_SIZE -> bytes > Integer.MAX_VALUE ? (Object) bytes : (Object) (int) bytes;
      case MPI.WIN_DISP_UNIT -> Integer.valueOf((int) targets.unitBytes(communicator.rank()));
      default -> annotations.get(this, key);
    };
  }

  /** Checks the target's side of an access and the epoch. Gives null for {@link MPI#PROC_NULL}. */
  @Nullable Place place(String call, int target, long displacement, int count, Datatype type)
      throws MPIException {
    TypeMap layout = layout(type);
    checkCount(count);
    if (target == MPI.PROC_NULL) {
      return null;
    }
    checkRank(target, communicator.size(), MPI.ERR_RANK);
    epochs.admit(call, target);
    Place place =
        displacement < 0 ? null : targets.locate(call, target, displacement, count, layout);
    if (place == null) {
      throw fail(
          MPI.ERR_DISP,
          count
              + " items of extent "
              + layout.extent()
              + " at displacement "
              + displacement
              + " are outside what rank "
              + target
              + (exposure.isDynamic()
                  ? " has attached"
                  : " exposes: "
                      + targets.sizeBytes(target)
                      + " bytes in units of "
                      + targets.unitBytes(target)));
    }
    return place;
  }

  // The accesses give what is under way, or null if nothing is.

  @Nullable RemoteAccess put(
      String call, @Nullable Object origin, int count, Datatype type, @Nullable Place place)
      throws MPIException {
    if (place == null) {
      return null;
    }
    RemoteAccess access = targets.access(call);
    bindSource(access.operand(), origin, count, type, place);
    return access.write(place);
  }

  @Nullable RemoteAccess get(
      String call, @Nullable Object origin, int count, Datatype type, @Nullable Place place)
      throws MPIException {
    if (place == null) {
      return null;
    }
    RemoteAccess access = targets.access(call);
    bindResult(access, origin, count, type, place);
    return access.read(place);
  }

  /** Fetches if there is a result type. */
  @Nullable RemoteAccess accumulate(
      String call,
      @Nullable Object origin,
      int count,
      Datatype type,
      @Nullable Object result,
      int resultCount,
      @Nullable Datatype resultType,
      @Nullable Place place,
      Op op)
      throws MPIException {
    if (place == null) {
      return null;
    }
    Operator operator = Op.predefined(this, op, place.type());
    if (operator == Operator.NO_OP && resultType == null) {
      throw fail(MPI.ERR_OP, "NO_OP is only for calls that fetch");
    }
    RemoteAccess access = targets.access(call);
    if (operator != Operator.NO_OP) {
      checkSameElement(type, place);
      bindSource(access.operand(), origin, count, type, place);
    }
    if (resultType != null) {
      checkSameElement(resultType, place);
      bindResult(access, result, resultCount, resultType, place);
      access.operand().detachFrom(access.result());
    }
    return accumulator.start(call, access, place, operator, resultType != null);
  }

  @Nullable RemoteAccess compareAndSwap(
      String call,
      Object origin,
      Object compare,
      Object result,
      Datatype type,
      @Nullable Place place)
      throws MPIException {
    if (place == null) {
      return null;
    }
    Element element = place.type().element();
    if (element == null
        || element.isPair()
        || element.isComplex()
        || place.bytes() != element.packedBytes()) {
      throw fail(MPI.ERR_TYPE, "a compare-and-swap takes the datatype of one primitive");
    }
    RemoteAccess access = targets.access(call);
    bindResult(access, result, 1, type, place);
    bindSource(access.operand(), origin, 1, type, place).detachFrom(access.result());
    bindSource(access.compare(), compare, 1, type, place).detachFrom(access.result());
    return accumulator.start(call, access, place, null, true);
  }

  private Payload bindSource(
      Payload payload, @Nullable Object buffer, int count, Datatype type, Place place)
      throws MPIException {
    TypeMap layout = layout(type);
    View view = view(buffer, 0, count, layout, false);
    checkRoom(count * layout.size(), place.bytes());
    return payload.bind(view, 0, count, layout).load();
  }

  private void bindResult(
      RemoteAccess access, @Nullable Object buffer, int count, Datatype type, Place place)
      throws MPIException {
    TypeMap layout = layout(type);
    View view = view(buffer, 0, count, layout, true);
    checkRoom(place.bytes(), count * layout.size());
    access.result().bind(view, 0, count, layout);
  }

  private void checkRoom(long bytes, long room) throws MPIException {
    if (bytes > room) {
      throw fail(
          MPI.ERR_TRUNCATE,
          bytes
              + " bytes do not fit in "
              + room
              + "; the origin's and the target's counts and types must agree");
    }
  }

  private void checkSameElement(Datatype type, Place place) throws MPIException {
    TypeMap layout = layout(type);
    if (layout.size() > 0 && place.bytes() > 0 && layout.element() != place.type().element()) {
      throw fail(
          MPI.ERR_TYPE,
          "the datatypes of an accumulate must all be made of " + place.type().element());
    }
  }

  /** Leaves an access to the next synchronisation. */
  static void release(@Nullable RemoteAccess access) {
    if (access != null) {
      access.abandon();
    }
  }

  Request request(@Nullable RemoteAccess access) {
    return access == null ? new Request(this, null) : Request.of(this, access);
  }

  void free() throws MPIException {
    epochs.end();
    owner.closers().remove(closer);
    withdraw(communicator, "MPI_Win_free", exposure);
  }

  @Override
  public String toString() {
    return communicator.toString();
  }
}
