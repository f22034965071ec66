package mpi;

import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Failure;
import io.jfabric.mpi.engine.Task;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A communicator or window, as that which checks a call's arguments and handles its errors. */
abstract class ErrorScope {
  final LocalRank owner;
  final Engine engine;
  private Errhandler errhandler;
  private Map<String, String> hints = Map.of();

  ErrorScope(LocalRank owner, Engine engine, Errhandler errhandler) {
    this.owner = owner;
    this.engine = engine;
    this.errhandler = errhandler;
  }

  final Errhandler errhandler() {
    return errhandler;
  }

  final void setErrhandler(@Nullable Errhandler handler) throws MPIException {
    errhandler = required(handler, "the error handler");
  }

  final void callErrhandler(int errorCode) {
    handle(Errors.make(errorCode, "the program called the error handler of " + this, null));
  }

  final Info info() {
    return new Info(hints);
  }

  /** The value of a hint, or null if it is not set. */
  final @Nullable String hint(String key) {
    return hints.get(key);
  }

  final void addInfo(@Nullable Info info) {
    Map<String, String> merged = new LinkedHashMap<>(hints);
    merged.putAll(Info.entriesOf(info));
    hints = merged;
  }

  /** Aborts the job or, if the handler lets errors return, gives the exception to throw. */
  final MPIException fail(int errorClass, String message) {
    return handle(Errors.make(errorClass, message, null));
  }

  final MPIException handle(MPIException error) {
    if (errhandler != MPI.ERRORS_RETURN) {
      Errors.abort(engine.job(), error.getErrorClass(), error);
    }
    return error;
  }

  /** Waits for a task, recycles it, and raises its failure. */
  final void complete(Task task, @Nullable Status status) throws MPIException {
    task.await();
    MPIException error = collect(task, status);
    if (error != null) {
      throw handle(error);
    }
  }

  /** Recycles a finished task, and returns its error for the caller to raise. */
  static @Nullable MPIException collect(Task task, @Nullable Status status) {
    Failure failure = task.outcome();
    MPIException error = failure == null ? null : errorOf(task, failure);
    if (status != null) {
      status.describe(task, error);
    }
    task.recycle();
    return error;
  }

  static MPIException errorOf(Object what, Failure failure) {
    return Errors.make(Errors.classOf(failure), what + ": " + failure.message(), failure.cause());
  }

  final <T> T required(@Nullable T argument, String name) throws MPIException {
    if (argument == null) {
      throw fail(MPI.ERR_ARG, name + " is null");
    }
    return argument;
  }

  /** Checks that an array has an entry for each of so many ranks, dimensions or neighbours. */
  final int[] entries(int @Nullable [] array, int needed, String name) throws MPIException {
    if (array == null && needed == 0) {
      return new int[0];
    }
    int[] given = required(array, name);
    checkLength(given.length, needed, name);
    return given;
  }

  final void checkLength(int length, int needed, String name) throws MPIException {
    if (length < needed) {
      throw fail(MPI.ERR_ARG, name + " has " + length + " entries but needs " + needed);
    }
  }

  final void checkRank(int rank, int size, int errorClass) throws MPIException {
    if (rank < 0 || rank >= size) {
      throw fail(
          errorClass,
          "there is no rank " + rank + " in " + this + ", whose ranks are 0 to " + (size - 1));
    }
  }

  /** The layout of a datatype that is fit for communication. */
  final TypeMap layout(@Nullable Datatype type) throws MPIException {
    TypeMap layout = type == null ? null : type.committedLayout();
    if (layout == null) {
      throw fail(
          MPI.ERR_TYPE,
          type == null || type.isNull()
              ? "the datatype is null or has been freed"
              : "the datatype is not committed; call commit() on it first");
    }
    return layout;
  }

  final void checkCount(long count) throws MPIException {
    if (count < 0) {
      throw fail(MPI.ERR_COUNT, "the count is " + count + " but must be 0 or more");
    }
  }

  /** Checks that a buffer holds so many items from a byte offset on, and gives its view. */
  final View view(@Nullable Object buffer, long base, long count, TypeMap type, boolean written)
      throws MPIException {
    checkCount(count);
    if (count == 0 || type.size() == 0) {
      return View.EMPTY;
    }
    View view = view(buffer, written);
    Element held = view.arrayElement();
    if (held != null && !type.suits(held)) {
      throw wrongType(held, type);
    }
    if (!type.fits(base, count, view.byteSize())) {
      throw beyondBuffer(view, base, count, type);
    }
    return view;
  }

  final View view(@Nullable Object buffer, boolean written) throws MPIException {
    View view = buffer == null ? null : owner.views.of(buffer);
    if (view == null || !view.isAccessible() || (written && view.isReadOnly())) {
      throw unusable(buffer, view);
    }
    return view;
  }

  private MPIException unusable(@Nullable Object buffer, @Nullable View view) {
    if (view == null) {
      return fail(
          MPI.ERR_BUFFER,
          "the buffer is "
              + (buffer == null ? "null" : "a " + buffer.getClass().getTypeName())
              + "; give an array of primitives, an NIO buffer or a MemorySegment");
    }
    return fail(
        MPI.ERR_BUFFER,
        view.isAccessible()
            ? "the buffer is read-only but the call writes to it"
            : "the buffer's arena is closed or confined to another thread");
  }

  private MPIException wrongType(Element held, TypeMap type) {
    return fail(
        MPI.ERR_TYPE,
        "the buffer holds "
            + held
            + " but the datatype is made of "
            + Objects.requireNonNullElse(type.primitive(), "several types")
            + "; use an array of that type, or a ByteBuffer");
  }

  private MPIException beyondBuffer(View view, long base, long count, TypeMap type) {
    return fail(
        MPI.ERR_COUNT,
        "a count of "
            + count
            + " with an extent of "
            + type.extent()
            + " bytes, starting at byte "
            + (base + type.trueLowerBound())
            + ", reaches outside a buffer of "
            + view.byteSize()
            + " bytes; lower the count or enlarge the buffer");
  }
}
