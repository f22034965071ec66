package mpi;

import static mpi.Datatype.typeOf;
import static mpi.Op.opOf;

import io.jfabric.mpi.call.Derivations;
import io.jfabric.mpi.call.ReductionCalls;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.LocalRank;
import io.jfabric.mpi.dynamic.DynamicProcesses;
import io.jfabric.mpi.object.ObjectCollectives;
import io.jfabric.mpi.object.ObjectItems;
import io.jfabric.mpi.topology.CartesianTopology;
import io.jfabric.mpi.topology.DistributedTopology;
import io.jfabric.mpi.topology.GraphTopology;
import io.jfabric.spawn.Command;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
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
   * Opens a port on which this rank can {@link #accept} ({@code MPI_Open_port}).
   *
   * @return its name, which is a secret: it lets its holder into this job
   */
  public static String openPort() throws MPIException {
    return dynamic().ports.open();
  }

  /** {@link #openPort()}; no hint has any effect. */
  public static String openPort(@Nullable Info info) throws MPIException {
    return openPort();
  }

  /** Closes a port of this rank's, and fails the clients that wait ({@code MPI_Close_port}). */
  public static void closePort(String name) throws MPIException {
    dynamic().ports.close(name);
  }

  /**
   * Waits for a group to {@link #connect} ({@code MPI_Comm_accept}).
   *
   * @param port at the root, which must have opened it
   * @throws MPIException with {@link MPI#ERR_PORT} if the port is not open at the root
   */
  public final Intercomm accept(@Nullable String port, int root) throws MPIException {
    return new Intercomm(dynamic().ports.accept(state(), port, root));
  }

  /** {@link #accept(String, int)}; no hint has any effect. */
  public final Intercomm accept(@Nullable String port, @Nullable Info info, int root)
      throws MPIException {
    return accept(port, root);
  }

  /**
   * Waits until the port's owner accepts this group ({@code MPI_Comm_connect}).
   *
   * @param port at the root, a result of {@link #openPort()} in this job or another
   * @throws MPIException with {@link MPI#ERR_PORT} if the port is closed or cannot be reached
   */
  public final Intercomm connect(@Nullable String port, int root) throws MPIException {
    return new Intercomm(dynamic().ports.connect(state(), "MPI_Comm_connect", port, root));
  }

  /** {@link #connect(String, int)}; no hint has any effect. */
  public final Intercomm connect(@Nullable String port, @Nullable Info info, int root)
      throws MPIException {
    return connect(port, root);
  }

  /**
   * Lets this user's jobs find a port by a name, until this rank finalizes ({@code
   * MPI_Publish_name}).
   *
   * @throws MPIException with {@link MPI#ERR_SERVICE} if this job has published the name already
   */
  public static void publishName(String service, String port) throws MPIException {
    dynamic().names.publish(service, port);
  }

  /** {@link #publishName(String, String)}; no hint has any effect. */
  public static void publishName(String service, @Nullable Info info, String port)
      throws MPIException {
    publishName(service, port);
  }

  /**
   * Withdraws a name ({@code MPI_Unpublish_name}).
   *
   * @throws MPIException with {@link MPI#ERR_SERVICE} unless it is published with this port
   */
  public static void unpublishName(String service, String port) throws MPIException {
    dynamic().names.unpublish(service, port);
  }

  /** {@link #unpublishName(String, String)}; no hint has any effect. */
  public static void unpublishName(String service, @Nullable Info info, String port)
      throws MPIException {
    unpublishName(service, port);
  }

  /**
   * The port that is published under a name ({@code MPI_Lookup_name}).
   *
   * @throws MPIException with {@link MPI#ERR_NAME} at once if there is none
   */
  public static String lookupName(String service) throws MPIException {
    return dynamic().names.lookUp(service);
  }

  /** {@link #lookupName(String)}; no hint has any effect. */
  public static String lookupName(String service, @Nullable Info info) throws MPIException {
    return lookupName(service);
  }

  /**
   * Starts a job on the root's host, and connects to it ({@code MPI_Comm_spawn}). Only the root's
   * command, arguments, count and hints matter.
   *
   * @param command {@code java}, a source file, a jar, a class, or a program that starts a JVM
   * @param argv its arguments, or null
   * @param info may give the working directory as {@code wdir}
   * @param errcodes gets each new rank's error class; may be null
   * @throws MPIException with {@link MPI#ERR_SPAWN} if the job ends before its {@code MPI.Init}
   */
  public final Intercomm spawn(
      @Nullable String command,
      String @Nullable [] argv,
      int maxprocs,
      @Nullable Info info,
      int root,
      int @Nullable [] errcodes)
      throws MPIException {
    return spawn(
        "MPI_Comm_spawn", root, errcodes, () -> List.of(commandOf(command, argv, maxprocs, info)));
  }

  /**
   * {@link #spawn} of several commands, whose ranks form one world in their order ({@code
   * MPI_Comm_spawn_multiple}). {@link MPI#APPNUM} tells a rank the index of its command.
   */
  public final Intercomm spawnMultiple(
      String @Nullable [] commands,
      String @Nullable [] @Nullable [] argv,
      int @Nullable [] maxprocs,
      @Nullable Info @Nullable [] info,
      int root,
      int @Nullable [] errcodes)
      throws MPIException {
    Communicator own = state();
    return spawn(
        "MPI_Comm_spawn_multiple",
        root,
        errcodes,
        () -> {
          String[] programs = own.required(commands, "commands");
          own.checkLength(programs.length, 1, "commands");
          int[] ranks = own.entries(maxprocs, programs.length, "maxprocs");
          List<Command> all = new ArrayList<>();
          for (int i = 0; i < programs.length; i++) {
            all.add(
                commandOf(
                    programs[i],
                    argv == null || i >= argv.length ? null : argv[i],
                    ranks[i],
                    info == null || i >= info.length ? null : info[i]));
          }
          return all;
        });
  }

  private Intercomm spawn(
      String call, int root, int @Nullable [] errcodes, Supplier<List<Command>> commands) {
    int[] codes = errcodes == null ? new int[0] : errcodes;
    Arrays.fill(codes, MPI.ERR_SPAWN);
    Communicator made = dynamic().children.spawn(state(), call, root, commands);
    Arrays.fill(codes, MPI.SUCCESS);
    return new Intercomm(made);
  }

  private Command commandOf(
      @Nullable String program, String @Nullable [] argv, int ranks, @Nullable Info info) {
    Communicator own = state();
    if (ranks < 1) {
      throw own.fail(MPI.ERR_ARG, "maxprocs is " + ranks + " but must be 1 or more");
    }
    // A null ends the arguments, as in C.
    List<String> arguments =
        argv == null ? List.of() : Arrays.stream(argv).takeWhile(Objects::nonNull).toList();
    String directory = Info.entriesOf(info).getOrDefault("wdir", "");
    return new Command(
        own.required(program, "the command"),
        arguments,
        ranks,
        Path.of(directory).toAbsolutePath());
  }

  private static DynamicProcesses dynamic() {
    return DynamicProcesses.of(LocalRank.current());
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
