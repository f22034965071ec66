package mpi;

import static java.util.Objects.requireNonNull;
import static mpi.Datatype.typeOf;

import io.jfabric.mpi.call.PointToPoint;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.comm.RequestState;
import io.jfabric.mpi.comm.StatusState;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.engine.Transfer;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * A message that a matched probe has taken out of reach of other receives. For one thread at a
 * time. Buffers are as for any receive on a {@link Comm}.
 */
public final class Message {
  private record Claim(Communicator communicator, Transfer probe) {}

  private @Nullable Claim claim;

  /**
   * Creates a null message ({@code MPI_MESSAGE_NULL}), for {@link #mProbe} or {@link #imProbe} to
   * fill.
   */
  public Message() {}

  /**
   * Tells whether this is {@code MPI_MESSAGE_NULL}: no probe has filled it, or its message has been
   * received.
   */
  public boolean isNull() {
    return claim == null;
  }

  /** Tells whether the probe was of {@link MPI#PROC_NULL} ({@code MPI_MESSAGE_NO_PROC}). */
  public boolean isNoProc() {
    return claim != null && claim.probe.matchedSource() == MPI.PROC_NULL;
  }

  /**
   * Waits for a matching message, and reserves it for {@link #mRecv} or {@link #imRecv} on this
   * object ({@code MPI_Mprobe}).
   *
   * @param source the sender's rank, {@link MPI#ANY_SOURCE} or {@link MPI#PROC_NULL}
   * @param tag the message's tag, or {@link MPI#ANY_TAG}
   * @return the message's source, tag and count
   */
  public Status mProbe(int source, int tag, Comm comm) throws MPIException {
    return requireNonNull(probe("MPI_Mprobe", true, source, tag, comm));
  }

  /**
   * Reserves a matching message for {@link #mRecv} or {@link #imRecv} on this object, if one has
   * arrived ({@code MPI_Improbe}).
   *
   * @param source the sender's rank, {@link MPI#ANY_SOURCE} or {@link MPI#PROC_NULL}
   * @param tag the message's tag, or {@link MPI#ANY_TAG}
   * @return the message's source, tag and count, or null if there is no such message
   */
  public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
    return probe("MPI_Improbe", false, source, tag, comm);
  }

  /**
   * Receives the message that a probe has reserved, which makes this object null ({@code
   * MPI_Mrecv}).
   *
   * @param count the most items to receive
   * @throws MPIException with {@link MPI#ERR_REQUEST} if this object is null, or {@link
   *     MPI#ERR_TRUNCATE} if the message is longer than the receive
   */
  public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
    StatusState status = new StatusState();
    claim().communicator.complete(receive("MPI_Mrecv", buf, count, type), status);
    return new Status(status);
  }

  /**
   * Starts receiving the message that a probe has reserved, which makes this object null ({@code
   * MPI_Imrecv}). The buffer must not be used until the request has completed.
   *
   * @param count the most items to receive
   * @throws MPIException with {@link MPI#ERR_REQUEST} if this object is null
   */
  public Request imRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Request(
        RequestState.of(claim().communicator, receive("MPI_Imrecv", buf, count, type)));
  }

  /**
   * Starts receiving the message that a probe has reserved, which makes this object null ({@code
   * MPI_Imrecv}). The buffer must not be used until the request has completed.
   *
   * @param count the most items to receive
   * @throws MPIException with {@link MPI#ERR_REQUEST} if this object is null
   */
  public Request imRecv(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return imRecv((Object) buf, count, type);
  }

  private @Nullable Status probe(String call, boolean waits, int source, int tag, Comm comm)
      throws MPIException {
    Communicator c = Comm.stateOf(comm);
    Transfer probe = PointToPoint.find(c, call, Transfer.Mode.CLAIMING_PROBE, waits, source, tag);
    if (probe == null) {
      claim = null;
      return null;
    }
    claim = new Claim(c, probe);

    if (c.engine.isObserved() && !isNoProc()) {
      c.owner.opened(probe, "a message that " + probe + " took but nothing received");
    }
    StatusState status = new StatusState();
    status.describe(probe, null);
    return new Status(status);
  }

  private Transfer receive(String call, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    Communicator c = claim().communicator;
    Transfer transfer = claim().probe;
    TypeMap layout = c.layout(typeOf(type));
    int items = isNoProc() ? Math.min(count, 0) : count;
    transfer.payload().bind(c.view(buf, 0, items, layout, true), 0, items, layout);
    claim = null;
    if (c.owner.checks != null) {
      c.owner.checks.compareTypes(transfer, layout, true);
    }
    c.owner.closed(transfer);
    transfer.startClaimed(call);

    return transfer;
  }

  private Claim claim() throws MPIException {
    if (claim == null) {
      throw Errors.raise(MPI.ERR_REQUEST, "the message is null; probe for one first");
    }
    claim.communicator.owner.checkRunning();
    return claim;
  }
}
