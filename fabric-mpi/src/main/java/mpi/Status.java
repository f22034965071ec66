package mpi;

import static mpi.Datatype.typeOf;

import io.jfabric.mpi.comm.StatusState;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What a receive or probe found, or how another request ended. Not thread-safe. */
public final class Status {
  private final StatusState state;

  Status(StatusState state) {
    this.state = state;
  }

  /** The items received, or {@link MPI#UNDEFINED} if they are no whole {@code int}. */
  public int getCount(Datatype datatype) throws MPIException {
    return state.getCount(typeOf(datatype));
  }

  /** The basic elements received, or {@link MPI#UNDEFINED} if they are no whole {@code int}. */
  public int getElements(Datatype datatype) throws MPIException {
    return state.getElements(typeOf(datatype));
  }

  /** {@link #getElements} without the limit of an {@code int}. */
  public Count getElementsX(Datatype datatype) throws MPIException {
    return new Count(state.getElementsX(typeOf(datatype)));
  }

  /** Sets what {@link #getElements} gives. */
  public void setElements(Datatype datatype, int count) throws MPIException {
    state.setElementsX(typeOf(datatype), count);
  }

  /** Sets what {@link #getElementsX} gives. */
  public void setElementsX(Datatype datatype, Count count) throws MPIException {
    state.setElementsX(typeOf(datatype), count.getCount());
  }

  /** Whether a cancel took effect. */
  public boolean isCancelled() throws MPIException {
    return state.isCancelled();
  }

  public void setCancelled(boolean flag) throws MPIException {
    state.setCancelled(flag);
  }

  public int getSource() {
    return state.getSource();
  }

  public int getTag() {
    return state.getTag();
  }

  public int getError() {
    return state.getError();
  }

  /** The place of the request among those given to a wait or test. */
  public int getIndex() {
    return state.getIndex();
  }

  static @Nullable Status ofNullable(@Nullable StatusState state) {
    return state == null ? null : new Status(state);
  }

  static Status @Nullable [] allOf(StatusState @Nullable [] states) {
    return states == null ? null : Arrays.stream(states).map(Status::new).toArray(Status[]::new);
  }
}
