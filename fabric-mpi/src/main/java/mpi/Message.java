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

  /** A null message, for a probe to fill. */
  public Message() {}

  public boolean isNull() {
    return claim == null;
  }

  /** Whether the probe was of {@link MPI#PROC_NULL}. */
  public boolean isNoProc() {
    return claim != null && claim.probe.matchedSource() == MPI.PROC_NULL;
  }

  /** Waits for a matching message and takes it ({@code MPI_Mprobe}). */
  public Status mProbe(int source, int tag, Comm comm) throws MPIException {
    return requireNonNull(probe("MPI_Mprobe", true, source, tag, comm));
  }

  /** Takes a matching message if there is one, and else gives null ({@code MPI_Improbe}). */
  public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
    return probe("MPI_Improbe", false, source, tag, comm);
  }

  /** Receives the message, which makes this null ({@code MPI_Mrecv}). */
  public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
    StatusState status = new StatusState();
    claim().communicator.complete(receive("MPI_Mrecv", buf, count, type), status);
    return new Status(status);
  }

  /** Starts {@link #mRecv}. */
  public Request imRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Request(
        RequestState.of(claim().communicator, receive("MPI_Imrecv", buf, count, type)));
  }

  /** Starts {@link #mRecv}. */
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
