package mpi;

import static mpi.Datatype.typeOf;
import static mpi.Op.opOf;

import io.jfabric.mpi.call.Derivations;
import io.jfabric.mpi.call.ReductionCalls;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.object.ObjectCollectives;
import io.jfabric.mpi.object.ObjectItems;
import io.jfabric.mpi.topology.CartesianTopology;
import io.jfabric.mpi.topology.DistributedTopology;
import io.jfabric.mpi.topology.GraphTopology;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A communicator within one group. New ones keep the ranks in order, whatever {@code reorder} says.
 * Threads and buffers are as for any {@link Comm}.
 */
public class Intracomm extends Comm {
  Intracomm(@Nullable Communicator state) {
    super(state);
  }

  Intracomm(@Nullable Communicator state, Predefined predefined) {
    super(state, predefined);
  }

  @Override
  public Intracomm dup() throws MPIException {
    return new Intracomm(Derivations.dup(state(), "MPI_Comm_dup", Map.of()));
  }

  @Override
  public Intracomm dupWithInfo(Info info) throws MPIException {
    return new Intracomm(Derivations.dup(state(), "MPI_Comm_dup_with_info", Info.entriesOf(info)));
  }

  @Override
  public Intracomm iDup() throws MPIException {
    return duplicateInto(new Intracomm(null));
  }

  @Override
  public Intracomm clone() {
    return MPIException.unchecked(this::dup);
  }

  /** One communicator for each colour, ordered by key; a null one for {@link MPI#UNDEFINED}. */
  public final Intracomm split(int colour, int key) throws MPIException {
    return new Intracomm(Derivations.split(state(), colour, key));
  }

  /** {@link #split} by host, for {@link Comm#TYPE_SHARED}. */
  public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
    return new Intracomm(Derivations.splitType(state(), splitType, key));
  }

  /** The communicator of a subgroup; a null one for other ranks, which must call too. */
  public final Intracomm create(Group group) throws MPIException {
    return new Intracomm(Derivations.createSubgroup(state(), () -> Group.stateOf(group)));
  }

  /** Like {@link #create}, but only the members call. */
  public final Intracomm createGroup(Group group, int tag) throws MPIException {
    return new Intracomm(
        Derivations.createGroup(state(), Derivations.subgroup(state(), Group.stateOf(group)), tag));
  }

  /** A grid of the first ranks; a null communicator for those left over. */
  public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder)
      throws MPIException {
    return new CartComm(CartesianTopology.create(state(), dims, periods));
  }

  /**
   * A graph of the first ranks, in which {@code index[i]} is where the edges of node {@code i} end.
   */
  public final GraphComm createGraph(int[] index, int[] edges, boolean reorder)
      throws MPIException {
    return new GraphComm(GraphTopology.create(state(), index, edges));
  }

  /** A weighted graph, of which each rank names any edges. */
  public final GraphComm createDistGraph(
      int[] sources, int[] degrees, int[] destinations, int[] weights, Info info, boolean reorder)
      throws MPIException {
    return new GraphComm(
        DistributedTopology.scattered(state(), sources, degrees, destinations, weights));
  }

  /** An unweighted graph, of which each rank names any edges. */
  public final GraphComm createDistGraph(
      int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder)
      throws MPIException {
    return new GraphComm(
        DistributedTopology.scattered(state(), sources, degrees, destinations, null));
  }

  /** A weighted graph, of which each rank names its own edges. */
  public final GraphComm createDistGraphAdjacent(
      int[] sources,
      int[] sourceWeights,
      int[] destinations,
      int[] destWeights,
      Info info,
      boolean reorder)
      throws MPIException {
    return new GraphComm(
        DistributedTopology.adjacent(state(), sources, sourceWeights, destinations, destWeights));
  }

  /** An unweighted graph, of which each rank names its own edges. */
  public final GraphComm createDistGraphAdjacent(
      int[] sources, int[] destinations, Info info, boolean reorder) throws MPIException {
    return new GraphComm(DistributedTopology.adjacent(state(), sources, null, destinations, null));
  }

  /**
   * Gives every rank a copy of the root's object, by Java's serialization. The bindings have no
   * such call.
   *
   * @param object at the root, a serializable object or null; ignored elsewhere
   * @param type the object's class or a superclass
   * @param root the rank that has the object
   * @return the object itself at the root, and a copy elsewhere
   */
  public final <T> @Nullable T bcastObject(@Nullable T object, Class<T> type, int root)
      throws MPIException {
    @Nullable Object[] place = (Object[]) Array.newInstance(type, 1);
    place[0] = object;
    ObjectCollectives.broadcast(state(), "bcastObject", () -> ObjectItems.of(place), root);
    return type.cast(place[0]);
  }

  /** Combines the items of the ranks up to this one ({@code MPI_Scan}). */
  public final void scan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.scan(begin("MPI_Scan"), sendbuf, recvbuf, count, typeOf(type), opOf(op)).run();
  }

  /** Starts this form of {@code scan}. */
  public final Request iScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.scan(begin("MPI_Iscan"), sendbuf, recvbuf, count, typeOf(type), opOf(op))
            .start());
  }

  /** Starts this form of {@code scan}. */
  public final Request iScan(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iScan((Object) sendbuf, (Object) recvbuf, count, type, op);
  }

  /** Scans in place ({@code MPI_Scan}). */
  public final void scan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.scan(begin("MPI_Scan"), null, buf, count, typeOf(type), opOf(op)).run();
  }

  /** Starts this form of {@code scan}. */
  public final Request iScan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.scan(begin("MPI_Iscan"), null, buf, count, typeOf(type), opOf(op)).start());
  }

  /** Starts this form of {@code scan}. */
  public final Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iScan((Object) buf, count, type, op);
  }

  /** Combines the items of the ranks below this one; rank 0 gets nothing ({@code MPI_Exscan}). */
  public final void exScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.exScan(begin("MPI_Exscan"), sendbuf, recvbuf, count, typeOf(type), opOf(op))
        .run();
  }

  /** Starts this form of {@code exScan}. */
  public final Request iExScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.exScan(begin("MPI_Iexscan"), sendbuf, recvbuf, count, typeOf(type), opOf(op))
            .start());
  }

  /** Starts this form of {@code exScan}. */
  public final Request iExScan(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iExScan((Object) sendbuf, (Object) recvbuf, count, type, op);
  }

  /** Scans exclusively, in place ({@code MPI_Exscan}). */
  public final void exScan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.exScan(begin("MPI_Exscan"), null, buf, count, typeOf(type), opOf(op)).run();
  }

  /** Starts this form of {@code exScan}. */
  public final Request iExScan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.exScan(begin("MPI_Iexscan"), null, buf, count, typeOf(type), opOf(op))
            .start());
  }

  /** Starts this form of {@code exScan}. */
  public final Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iExScan((Object) buf, count, type, op);
  }
}
