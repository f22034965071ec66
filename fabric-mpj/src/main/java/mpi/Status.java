package mpi;

import io.jfabric.mpi.comm.StatusState;
import io.jfabric.mpi.object.ObjectMessages;
import io.jfabric.mpj.Codes;
import org.jspecify.annotations.Nullable;

/** What a receive or probe found, or how another request ended. Not thread-safe. */
public class Status {
  /** The sender's rank. */
  public int source = Codes.ANY;

  /** The message's tag. */
  public int tag = Codes.ANY;

  /** The place of the request among those given to a wait or test. */
  public int index = Codes.UNDEFINED;

  /** The items received. A probe knows no datatype, and leaves 0: ask {@link #Get_count}. */
  public int count;

  /** The array elements received; 0 after a probe. */
  public int numEls;

  /** The bytes of a message of primitives. */
  public int countInBytes;

  private long bytes;
  private boolean cancelled;

  /** Creates an empty status, with {@link MPI#ANY_SOURCE}, {@link MPI#ANY_TAG} and no items. */
  public Status() {}

  Status(StatusState state, @Nullable Datatype received) {
    source = Codes.programRank(state.getSource());
    tag = Codes.programTag(state.getTag());
    bytes = state.bytes();
    cancelled = state.isCancelled();
    countInBytes = bytes == (int) bytes ? (int) bytes : Codes.UNDEFINED;
    if (received != null) {
      numEls = elementsOf(received);
      count = itemsOf(received);
    }
  }

  /**
   * Returns how many items of a datatype the message has ({@code MPI_Get_count}).
   *
   * @return the items, or {@link MPI#UNDEFINED} if the message ends inside one
   */
  public int Get_count(Datatype datatype) {
    return itemsOf(datatype);
  }

  /**
   * Returns how many array elements the message has ({@code MPI_Get_elements}).
   *
   * @return the elements, or {@link MPI#UNDEFINED} if the message ends inside one
   */
  public int Get_elements(Datatype datatype) {
    return elementsOf(datatype);
  }

  /** Tells whether {@link Request#Cancel} took effect ({@code MPI_Test_cancelled}). */
  public boolean Test_cancelled() {
    return cancelled;
  }

  /** Does nothing, since the garbage collector frees a status. */
  public void free() {}

  private int itemsOf(Datatype type) {
    int size = type.Size();
    if (size == 0) {
      return 0;
    }
    int elements = elementsOf(type);
    return elements >= 0 && elements % size == 0 ? elements / size : Codes.UNDEFINED;
  }

  private int elementsOf(Datatype type) {
    if (type.holdsObjects()) {
      return ObjectMessages.objectsIn(bytes);
    }
    return bytes % type.unit().packedBytes() == 0 ? type.elements(bytes) : Codes.UNDEFINED;
  }
}
