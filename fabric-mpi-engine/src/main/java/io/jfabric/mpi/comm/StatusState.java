package io.jfabric.mpi.comm;

import io.jfabric.mpi.engine.Matching;
import io.jfabric.mpi.engine.Task;
import org.jspecify.annotations.Nullable;

/** What a receive or probe found, or how another request ended. Not thread-safe. */
public final class StatusState {
  private int source = Constants.ANY_SOURCE;
  private int tag = Constants.ANY_TAG;
  private int error = ErrorClass.SUCCESS;
  private int index;
  private long bytes;
  private boolean cancelled;

  /** The empty status. */
  public StatusState() {}

  public void describe(Task task, @Nullable MpiError failure) {
    if (task instanceof Matching transfer) {
      source = transfer.matchedSource();
      tag = transfer.matchedTag();
      bytes = transfer.matchedBytes();
      cancelled = transfer.isCancelled();
    } else {
      bytes = task.transferredBytes();
    }
    error = failure == null ? ErrorClass.SUCCESS : failure.getErrorClass();
  }

  StatusState at(int requestIndex) {
    index = requestIndex;
    return this;
  }

  /** The items received, or {@link Constants#UNDEFINED} if they are no whole {@code int}. */
  public int getCount(DatatypeState datatype) {
    long size = DatatypeState.layoutOf(datatype).size();
    if (size == 0) {
      return 0;
    }
    return narrow(bytes % size == 0 ? bytes / size : Constants.UNDEFINED);
  }

  /**
   * The basic elements received, or {@link Constants#UNDEFINED} if they are no whole {@code int}.
   */
  public int getElements(DatatypeState datatype) {
    return narrow(getElementsX(datatype));
  }

  /** {@link #getElements} without the limit of an {@code int}. */
  public long getElementsX(DatatypeState datatype) {
    long elements = DatatypeState.layoutOf(datatype).elementsIn(bytes);
    return elements < 0 ? Constants.UNDEFINED : elements;
  }

  /** Sets what {@link #getElementsX} gives. */
  public void setElementsX(DatatypeState datatype, long count) {
    if (count < 0) {
      throw Errors.raise(ErrorClass.ERR_COUNT, "the count is " + count + " but must be 0 or more");
    }
    bytes = DatatypeState.layoutOf(datatype).bytesOf(count);
  }

  /** Whether a cancel took effect. */
  public boolean isCancelled() {
    return cancelled;
  }

  public void setCancelled(boolean flag) {
    cancelled = flag;
  }

  public int getSource() {
    return source;
  }

  public int getTag() {
    return tag;
  }

  public int getError() {
    return error;
  }

  /** The place of the request among those given to a wait or test. */
  public int getIndex() {
    return index;
  }

  private static int narrow(long count) {
    return count > Integer.MAX_VALUE ? Constants.UNDEFINED : (int) count;
  }

  public long bytes() {
    return bytes;
  }
}
