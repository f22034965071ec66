package mpi;

import io.jfabric.mpi.engine.Task;
import io.jfabric.mpi.engine.Transfer;
import org.jspecify.annotations.Nullable;

/** What a receive or probe found, or how another request ended. Not thread-safe. */
public final class Status {
  private int source = MPI.ANY_SOURCE;
  private int tag = MPI.ANY_TAG;
  private int error = MPI.SUCCESS;
  private int index;
  private long bytes;
  private boolean cancelled;

  /** The empty status. */
  Status() {}

  void describe(Task task, @Nullable MPIException failure) {
    if (task instanceof Transfer transfer) {
      source = transfer.matchedSource();
      tag = transfer.matchedTag();
      bytes = transfer.matchedBytes();
      cancelled = transfer.isCancelled();
    }
    error = failure == null ? MPI.SUCCESS : failure.getErrorClass();
  }

  Status at(int requestIndex) {
    index = requestIndex;
    return this;
  }

  /** The items received, or {@link MPI#UNDEFINED} if they are no whole {@code int}. */
  public int getCount(Datatype datatype) throws MPIException {
    long size = Datatype.layoutOf(datatype).size();
    if (size == 0) {
      return 0;
    }
    return narrow(bytes % size == 0 ? bytes / size : MPI.UNDEFINED);
  }

  /** The basic elements received, or {@link MPI#UNDEFINED} if they are no whole {@code int}. */
  public int getElements(Datatype datatype) throws MPIException {
    return narrow(getElementsX(datatype).getCount());
  }

  /** {@link #getElements} without the limit of an {@code int}. */
  public Count getElementsX(Datatype datatype) throws MPIException {
    long elements = Datatype.layoutOf(datatype).elementsIn(bytes);
    return new Count(elements < 0 ? MPI.UNDEFINED : elements);
  }

  /** Sets what {@link #getElements} gives. */
  public void setElements(Datatype datatype, int count) throws MPIException {
    setElementsX(datatype, new Count(count));
  }

  /** Sets what {@link #getElementsX} gives. */
  public void setElementsX(Datatype datatype, Count count) throws MPIException {
    if (count.getCount() < 0) {
      throw Errors.raise(
          MPI.ERR_COUNT, "the count is " + count.getCount() + " but must be 0 or more");
    }
    bytes = Datatype.layoutOf(datatype).bytesOf(count.getCount());
  }

  /** Whether a cancel took effect. */
  public boolean isCancelled() throws MPIException {
    return cancelled;
  }

  public void setCancelled(boolean flag) throws MPIException {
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
    return count > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) count;
  }
}
