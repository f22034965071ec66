package io.jfabric.mpi.comm;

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
public abstract class ErrorScope {
  public final LocalRank owner;
  public final Engine engine;
  private ErrorPolicy errhandler;
  private Map<String, String> hints = Map.of();

  public ErrorScope(LocalRank owner, Engine engine, ErrorPolicy errhandler) {
    this.owner = owner;
    this.engine = engine;
    this.errhandler = errhandler;
  }

  public final ErrorPolicy errhandler() {
    return errhandler;
  }

  public final void setErrhandler(@Nullable ErrorPolicy handler) {
    errhandler = required(handler, "the error handler");
    if (handler == ErrorPolicy.RETURN) {
      owner.handlesErrors = true;
    }
  }

  public final void callErrhandler(int errorCode) {
    abortIfFatal(Errors.make(errorCode, "the program called the error handler of " + this, null));
  }

  public final Map<String, String> hints() {
    return hints;
  }

  /** The value of a hint, or null if it is not set. */
  public final @Nullable String hint(String key) {
    return hints.get(key);
  }

  public final void addInfo(Map<String, String> info) {
    Map<String, String> merged = new LinkedHashMap<>(hints);
    merged.putAll(info);
    hints = merged;
  }

  /** {@link #raise}s a new error. */
  public final RuntimeException fail(int errorClass, String message) {
    throw raise(Errors.make(errorClass, message, null));
  }

  /**
   * Aborts the job or, if the handler lets errors return, throws.
   *
   * @return never; the type lets a caller write {@code throw}
   */
  public final RuntimeException raise(MpiError error) {
    abortIfFatal(error);
    if (error.failure != null) {
      engine.unclaimed().reported(error.failure);
    }
    throw Errors.thrown(error);
  }

  final void abortIfFatal(MpiError error) {
    if (errhandler != ErrorPolicy.RETURN) {
      Errors.abort(engine.job(), error.getErrorClass(), error);
    }
  }

  /** Waits for a task, recycles it, and raises its failure. */
  public final void complete(Task task, @Nullable StatusState status) {
    task.await();
    MpiError error = collect(task, status);
    if (error != null) {
      throw raise(error);
    }
  }

  /** Recycles a finished task, and returns its error for the caller to raise. */
  static @Nullable MpiError collect(Task task, @Nullable StatusState status) {
    Failure failure = task.outcome();
    MpiError error = failure == null ? null : errorOf(task, failure);
    if (status != null) {
      status.describe(task, error);
    }
    task.recycle();
    return error;
  }

  public static MpiError errorOf(Object what, Failure failure) {
    MpiError error =
        Errors.make(Errors.classOf(failure), what + ": " + failure.message(), failure.cause());
    error.failure = failure;
    return error;
  }

  public final <T> T required(@Nullable T argument, String name) {
    if (argument == null) {
      throw fail(ErrorClass.ERR_ARG, name + " is null");
    }
    return argument;
  }

  /** Checks that an array has an entry for each of so many ranks, dimensions or neighbours. */
  public final int[] entries(int @Nullable [] array, int needed, String name) {
    if (array == null && needed == 0) {
      return new int[0];
    }
    int[] given = required(array, name);
    checkLength(given.length, needed, name);
    return given;
  }

  public final void checkLength(int length, int needed, String name) {
    if (length < needed) {
      throw fail(ErrorClass.ERR_ARG, name + " has " + length + " entries but needs " + needed);
    }
  }

  public final void checkRank(int rank, int size, int errorClass) {
    if (rank < 0 || rank >= size) {
      throw fail(
          errorClass,
          "there is no rank " + rank + " in " + this + ", whose ranks are 0 to " + (size - 1));
    }
  }

  /** The layout of a datatype that is fit for communication. */
  public final TypeMap layout(@Nullable DatatypeState type) {
    TypeMap layout = type == null ? null : type.committedLayout();
    if (layout == null) {
      throw fail(
          ErrorClass.ERR_TYPE,
          type == null || type.isNull()
              ? "the datatype is null or has been freed"
              : "the datatype is not committed; call commit() on it first");
    }
    return layout;
  }

  public final void checkCount(long count) {
    if (count < 0) {
      throw fail(ErrorClass.ERR_COUNT, "the count is " + count + " but must be 0 or more");
    }
  }

  /** Checks that a buffer holds so many items from a byte offset on, and gives its view. */
  public final View view(
      @Nullable Object buffer, long base, long count, TypeMap type, boolean written) {
    checkCount(count);
    if (count == 0 || type.size() == 0) {
      return View.EMPTY;
    }
    View view = view(buffer, written);
    Element held = view.arrayElement();
    if (!view.holds(base, count, type)) {
      view = reachBack(view, base, count, type);
    }
    if (held != null && !type.suits(held)) {
      warnUnportable(mismatch(held, type) + ", so the bytes are taken as they are");
    }
    // MPJ Express fills a buffer only when its request completes, so its programs may read it.
    if (owner.checks != null && !written && !owner.stagesNonblockingCalls) {
      owner.checks.reading(view, base, count, type);
    }
    return view;
  }

  /** The view of a slice whose items lie partly before it, if its parent has them. */
  private View reachBack(View slice, long base, long count, TypeMap type) {
    View view = slice.withParent();
    if (view == null || !view.holds(base, count, type)) {
      Element held = slice.arrayElement();
      throw held != null && !type.suits(held)
          ? wrongType(held, type)
          : beyondBuffer(slice, base, count, type);
    }
    return view;
  }

  /** Tells a checking tool, if one watches, of something that works here but not in every MPI. */
  public final void warnUnportable(String what) {
    if (owner.checks != null) {
      owner.checks.warnOfCall("is not portable: " + what);
    }
  }

  public final View view(@Nullable Object buffer, boolean written) {
    View view = viewOf(buffer);
    if (view == null || !view.isAccessible() || (written && view.isReadOnly())) {
      throw unusable(buffer, view);
    }
    return view;
  }

  private @Nullable View viewOf(@Nullable Object buffer) {
    if (buffer instanceof View slice) {
      return slice;
    }
    return buffer == null ? null : owner.views.of(buffer);
  }

  /**
   * A buffer from an index on, as a buffer. Only a call that uses the result refuses a negative
   * index or what is no buffer. The result is never null, which would mean that the data is in
   * place.
   */
  public final Object slice(@Nullable Object buffer, int index) {
    if (buffer == null) {
      return Refused.NULL;
    }
    if (index < 0) {
      return new Refused(ErrorClass.ERR_ARG, "the offset is " + index + " but must be 0 or more");
    }
    View whole = index == 0 ? null : viewOf(buffer);
    return whole == null ? buffer : whole.from((long) index * whole.indexBytes());
  }

  /** Stands for a buffer whose use is an error. */
  private record Refused(int errorClass, String reason) {
    static final Refused NULL =
        new Refused(ErrorClass.ERR_BUFFER, "the buffer is null; give an array");
  }

  private RuntimeException unusable(@Nullable Object buffer, @Nullable View view) {
    if (buffer instanceof Refused refused) {
      return fail(refused.errorClass, refused.reason);
    }
    if (view == null) {
      return fail(
          ErrorClass.ERR_BUFFER,
          "the buffer is "
              + (buffer == null ? "null" : "of the type " + buffer.getClass().getTypeName())
              + "; give a one-dimensional array of primitives, an NIO buffer or a MemorySegment");
    }
    return fail(
        ErrorClass.ERR_BUFFER,
        view.isAccessible()
            ? "the buffer is read-only but the call writes to it"
            : "the buffer's arena is closed or confined to another thread");
  }

  private RuntimeException wrongType(Element held, TypeMap type) {
    return fail(
        ErrorClass.ERR_TYPE,
        mismatch(held, type)
            + ", and the items reach outside it; use an array of that type, or a ByteBuffer");
  }

  private static String mismatch(Element held, TypeMap type) {
    return "the buffer holds "
        + held
        + " but the datatype is made of "
        + Objects.requireNonNullElse(type.primitive(), "several types");
  }

  private RuntimeException beyondBuffer(View view, long base, long count, TypeMap type) {
    return fail(
        ErrorClass.ERR_COUNT,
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
