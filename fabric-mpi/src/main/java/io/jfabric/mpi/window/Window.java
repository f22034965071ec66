package io.jfabric.mpi.window;

import static java.util.Objects.requireNonNull;

import io.jfabric.Domain;
import io.jfabric.FabricException;
import io.jfabric.mpi.call.AllOrNone;
import io.jfabric.mpi.call.Derivations;
import io.jfabric.mpi.call.RootedCalls;
import io.jfabric.mpi.comm.Annotations;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.ErrorPolicy;
import io.jfabric.mpi.comm.ErrorScope;
import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.comm.Keyvals;
import io.jfabric.mpi.comm.MpiError;
import io.jfabric.mpi.comm.OpState;
import io.jfabric.mpi.comm.RequestState;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Operator;
import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One rank's side of a window. */
public final class Window extends ErrorScope {
  /** Checks a rank's arguments, and makes its memory of a window. */
  public interface Source {
    Exposure expose(Domain domain);
  }

  /** A duplicate of the window's communicator, whose errors are the window's. */
  public final Communicator communicator;

  public final Annotations annotations = new Annotations(Keyvals.Kind.WINDOW, "");
  public final Exposure exposure;
  final Targets targets;
  public final Epochs epochs;
  private final Accumulator accumulator;
  private final Runnable closer;

  private Window(Communicator communicator, Exposure exposure, Cards cards) {
    super(communicator.owner, communicator.engine, ErrorPolicy.FATAL);
    this.communicator = communicator;
    this.exposure = exposure;
    targets = new Targets(engine, communicator.channel, cards, exposure.isDynamic());
    Locks locks = new Locks(targets);
    accumulator = new Accumulator(targets, locks);
    epochs = new Epochs(this, communicator, targets, locks);
    closer = exposure::close;
  }

  /** Makes a window on all ranks or on none. The source checks this rank's arguments. */
  public static Window create(
      Communicator parent, String call, Map<String, String> info, Source source) {
    try (var _ = parent.engine.begin(call)) {
      if (parent.isInter()) {
        throw parent.fail(
            ErrorClass.ERR_COMM, "a window needs an intracommunicator; merge the groups first");
      }
      if (parent.size() > Locks.MAX_RANKS) {
        throw parent.fail(
            ErrorClass.ERR_COMM,
            "a window has at most "
                + Locks.MAX_RANKS
                + " ranks, not "
                + parent.size()
                + "; split the communicator");
      }
      Communicator own = Derivations.dup(parent, call, Map.of());
      AtomicReference<@Nullable Exposure> exposed = new AtomicReference<>();
      AtomicReference<@Nullable Window> made = new AtomicReference<>();
      MpiError error =
          Errors.errorOf(
              () -> {
                AllOrNone.check(parent, call, () -> exposed.set(expose(parent, source)));
                Exposure exposure = requireNonNull(exposed.get());
                made.set(new Window(own, exposure, Cards.share(own, call, exposure)));
              });
      if (error != null) {
        withdraw(own, call, exposed.get());
        throw Errors.thrown(error);
      }
      Window window = requireNonNull(made.get());
      window.setErrorHandling(ErrorPolicy.FATAL);
      window.setName("");
      window.addInfo(info);
      own.owner.closers().add(window.closer);
      own.owner.opened(own, "a window of " + call + " that was never freed");
      return window;
    }
  }

  private static Exposure expose(Communicator parent, Source source) {
    try {
      return source.expose(parent.engine.domain());
    } catch (FabricException e) {
      throw parent.raise(Errors.make(ErrorClass.ERR_NO_MEM, String.valueOf(e.getMessage()), e));
    }
  }

  /** Returns once all ranks have given up their memory, so that the next window can have it. */
  private static void withdraw(Communicator own, String call, @Nullable Exposure exposure) {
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
  public static long checkedUnit(
      ErrorScope scope, long size, int dispUnit, @Nullable Object buffer) {
    if (size < 0) {
      throw scope.fail(
          ErrorClass.ERR_SIZE, "the window's size is " + size + " but must be 0 or more");
    }
    if (dispUnit <= 0) {
      throw scope.fail(
          ErrorClass.ERR_DISP, "the displacement unit is " + dispUnit + " but must be 1 or more");
    }
    return (long) dispUnit * elementBytes(scope, buffer);
  }

  public static int elementBytes(ErrorScope scope, @Nullable Object buffer) {
    return buffer == null ? 1 : scope.view(buffer, true).indexBytes();
  }

  /** The first so many elements of a buffer, as memory that peers can reach. */
  public static MemorySegment memoryOf(ErrorScope scope, @Nullable Object buffer, long size) {
    if (size == 0 && buffer == null) {
      return MemorySegment.NULL;
    }
    View view = scope.view(buffer, true);
    if (!view.isTransferable()) {
      throw scope.fail(
          ErrorClass.ERR_BUFFER,
          "a window cannot lie in a boolean[] or a confined segment; use a byte[] or Arena.ofShared");
    }
    if (size < 0 || size > view.byteSize() / view.indexBytes()) {
      throw scope.fail(
          ErrorClass.ERR_SIZE,
          "the size is "
              + size
              + " but the buffer has "
              + view.byteSize() / view.indexBytes()
              + " elements");
    }
    return view.segment().asSlice(0, size * view.indexBytes());
  }

  public void setErrorHandling(@Nullable ErrorPolicy handler) {
    setErrhandler(handler);
    communicator.setErrhandler(handler);
  }

  public void setName(String name) {
    annotations.setName(name);
    communicator.setName(name.isBlank() ? "window " + communicator.channel.context() : name);
  }

  public @Nullable Object attribute(int key) {
    long bytes = exposure.sizeBytes();
    return switch (key) {
      case Constants.WIN_BASE -> Long.valueOf(exposure.memory().address());
      case Constants.WIN_SIZE -> bytes > Integer.MAX_VALUE ? (Object) bytes : (Object) (int) bytes;
      case Constants.WIN_DISP_UNIT ->
          Integer.valueOf((int) targets.unitBytes("MPI_Win_get_attr", communicator.rank()));
      default -> annotations.get(this, key);
    };
  }

  /**
   * Checks the target's side of an access and the epoch. Gives null for {@link
   * Constants#PROC_NULL}.
   */
  public @Nullable Place place(
      String call, int target, long displacement, int count, DatatypeState type) {
    TypeMap layout = layout(type);
    checkCount(count);
    if (target == Constants.PROC_NULL) {
      return null;
    }
    checkRank(target, communicator.size(), ErrorClass.ERR_RANK);
    epochs.admit(call, target);
    Place place =
        displacement < 0 ? null : targets.locate(call, target, displacement, count, layout);
    if (place == null) {
      epochs.settle(call); // Asking the target may have failed.
      throw fail(
          ErrorClass.ERR_DISP,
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
                      + targets.sizeBytes(call, target)
                      + " bytes in units of "
                      + targets.unitBytes(call, target)));
    }
    return place;
  }

  // The accesses give what is under way, or null if nothing is.

  public @Nullable RemoteAccess put(
      String call, @Nullable Object origin, int count, DatatypeState type, @Nullable Place place) {
    if (place == null) {
      return null;
    }
    engine.enter(call, place.bytes());
    try {
      RemoteAccess access = targets.access(call);
      bindSource(access.operand(), origin, count, type, place);
      return access.write(place);
    } finally {
      engine.exit();
    }
  }

  public @Nullable RemoteAccess get(
      String call, @Nullable Object origin, int count, DatatypeState type, @Nullable Place place) {
    if (place == null) {
      return null;
    }
    engine.enter(call, place.bytes());
    try {
      RemoteAccess access = targets.access(call);
      bindResult(access, origin, count, type, place);
      return access.read(place);
    } finally {
      engine.exit();
    }
  }

  /** Fetches if there is a result type. */
  public @Nullable RemoteAccess accumulate(
      String call,
      @Nullable Object origin,
      int count,
      DatatypeState type,
      @Nullable Object result,
      int resultCount,
      @Nullable DatatypeState resultType,
      @Nullable Place place,
      OpState op) {
    if (place == null) {
      return null;
    }
    engine.enter(call, place.bytes());
    try {
      Operator operator = OpState.predefined(this, op, place.type());
      if (operator == Operator.NO_OP && resultType == null) {
        throw fail(ErrorClass.ERR_OP, "NO_OP is only for calls that fetch");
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
    } finally {
      engine.exit();
    }
  }

  public @Nullable RemoteAccess compareAndSwap(
      String call,
      Object origin,
      Object compare,
      Object result,
      DatatypeState type,
      @Nullable Place place) {
    if (place == null) {
      return null;
    }
    engine.enter(call, place.bytes());
    try {
      Element element = place.type().element();
      if (element == null
          || element.isPair()
          || element.isComplex()
          || place.bytes() != element.packedBytes()) {
        throw fail(ErrorClass.ERR_TYPE, "a compare-and-swap takes the datatype of one primitive");
      }
      RemoteAccess access = targets.access(call);
      bindResult(access, result, 1, type, place);
      bindSource(access.operand(), origin, 1, type, place).detachFrom(access.result());
      bindSource(access.compare(), compare, 1, type, place).detachFrom(access.result());
      return accumulator.start(call, access, place, null, true);
    } finally {
      engine.exit();
    }
  }

  private Payload bindSource(
      Payload payload, @Nullable Object buffer, int count, DatatypeState type, Place place) {
    TypeMap layout = layout(type);
    View view = view(buffer, 0, count, layout, false);
    checkRoom(count * layout.size(), place.bytes());
    return payload.bind(view, 0, count, layout).load();
  }

  private void bindResult(
      RemoteAccess access, @Nullable Object buffer, int count, DatatypeState type, Place place) {
    TypeMap layout = layout(type);
    View view = view(buffer, 0, count, layout, true);
    checkRoom(place.bytes(), count * layout.size());
    access.result().bind(view, 0, count, layout);
  }

  private void checkRoom(long bytes, long room) {
    if (bytes > room) {
      throw fail(
          ErrorClass.ERR_TRUNCATE,
          bytes
              + " bytes do not fit in "
              + room
              + "; the origin's and the target's counts and types must agree");
    }
  }

  private void checkSameElement(DatatypeState type, Place place) {
    TypeMap layout = layout(type);
    if (layout.size() > 0 && place.bytes() > 0 && layout.element() != place.type().element()) {
      throw fail(
          ErrorClass.ERR_TYPE,
          "the datatypes of an accumulate must all be made of " + place.type().element());
    }
  }

  /** Leaves an access to the next synchronisation. */
  public static void release(@Nullable RemoteAccess access) {
    if (access != null) {
      access.abandon();
    }
  }

  public RequestState request(@Nullable RemoteAccess access) {
    return access == null ? new RequestState(this, null) : RequestState.of(this, access);
  }

  public void free() {
    try (var _ = engine.begin("MPI_Win_free")) {
      epochs.end();
      owner.closers().remove(closer);
      withdraw(communicator, "MPI_Win_free", exposure);
    }
  }

  @Override
  public String toString() {
    return communicator.toString();
  }
}
