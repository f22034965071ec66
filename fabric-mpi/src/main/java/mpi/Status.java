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

  /**
   * Returns how many items of a datatype the message or file access had ({@code MPI_Get_count}).
   *
   * @return the items, or {@link MPI#UNDEFINED} if the data ends inside one or they exceed an
   *     {@code int}
   */
  public int getCount(Datatype datatype) throws MPIException {
    return state.getCount(typeOf(datatype));
  }

  /**
   * Returns how many basic elements of a datatype the message or file access had ({@code
   * MPI_Get_elements}).
   *
   * @return the elements, or {@link MPI#UNDEFINED} if the data ends inside one or they exceed an
   *     {@code int}
   */
  public int getElements(Datatype datatype) throws MPIException {
    return state.getElements(typeOf(datatype));
  }

  /**
   * Returns how many basic elements of a datatype the message or file access had, even beyond an
   * {@code int} ({@code MPI_Get_elements_x}).
   *
   * @return the elements, or a count of {@link MPI#UNDEFINED} if the data ends inside one
   */
  public Count getElementsX(Datatype datatype) throws MPIException {
    return new Count(state.getElementsX(typeOf(datatype)));
  }

  /**
   * Sets the number of basic elements that this status reports ({@code MPI_Status_set_elements}).
   */
  public void setElements(Datatype datatype, int count) throws MPIException {
    state.setElementsX(typeOf(datatype), count);
  }

  /**
   * Sets the number of basic elements that this status reports, even beyond an {@code int} ({@code
   * MPI_Status_set_elements_x}).
   */
  public void setElementsX(Datatype datatype, Count count) throws MPIException {
    state.setElementsX(typeOf(datatype), count.getCount());
  }

  /** Tells whether {@link Request#cancel} took effect ({@code MPI_Test_cancelled}). */
  public boolean isCancelled() throws MPIException {
    return state.isCancelled();
  }

  /** Sets what {@link #isCancelled} reports ({@code MPI_Status_set_cancelled}). */
  public void setCancelled(boolean flag) throws MPIException {
    state.setCancelled(flag);
  }

  /**
   * Returns the sender's rank ({@code MPI_SOURCE}). It is {@link MPI#PROC_NULL} after a receive
   * from that, and {@link MPI#ANY_SOURCE} in an empty status.
   */
  public int getSource() {
    return state.getSource();
  }

  /** Returns the message's tag ({@code MPI_TAG}). It is {@link MPI#ANY_TAG} in an empty status. */
  public int getTag() {
    return state.getTag();
  }

  /**
   * Returns {@link MPI#SUCCESS}, or the error class of a failed operation ({@code MPI_ERROR}).
   * Waits and tests raise a failure, so only {@link Request#getStatus} returns one here.
   */
  public int getError() {
    return state.getError();
  }

  /**
   * Returns the request's index in the array that a wait or test of several was given. It is {@link
   * MPI#UNDEFINED} if {@link Request#waitAnyStatus} or {@link Request#testAnyStatus} found no
   * active request.
   */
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
