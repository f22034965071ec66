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

  /**
   * Divides the ranks into one new communicator for each colour ({@code MPI_Comm_split}).
   * Collective.
   *
   * @param colour 0 or more, or {@link MPI#UNDEFINED} to join none
   * @param key orders the ranks of a colour; equal keys keep their order
   * @return this rank's new communicator; for {@link MPI#UNDEFINED}, one that {@link #isNull()}
   */
  public final Intracomm split(int colour, int key) throws MPIException {
    return new Intracomm(Derivations.split(state(), colour, key));
  }

  /**
   * Divides the ranks into one new communicator for each host ({@code MPI_Comm_split_type}).
   * Collective.
   *
   * @param splitType {@link Comm#TYPE_SHARED}, or {@link MPI#UNDEFINED} to join none
   * @param key orders the ranks of a host; equal keys keep their order
   * @param info has no effect
   * @return this rank's new communicator; for {@link MPI#UNDEFINED}, one that {@link #isNull()}
   */
  public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
    return new Intracomm(Derivations.splitType(state(), splitType, key));
  }

  /**
   * Creates a communicator for a subgroup ({@code MPI_Comm_create}). All ranks of this communicator
   * call, members or not.
   *
   * @return at a rank outside the group, a communicator that {@link #isNull()}
   * @throws MPIException with {@link MPI#ERR_GROUP} if the group has a member from outside this
   *     communicator
   */
  public final Intracomm create(Group group) throws MPIException {
    return new Intracomm(Derivations.createSubgroup(state(), () -> Group.stateOf(group)));
  }

  /**
   * Creates a communicator for a subgroup, of which only the members need call ({@code
   * MPI_Comm_create_group}).
   *
   * @param tag the same on all members; keeps concurrent calls apart
   * @return at a rank outside the group, a communicator that {@link #isNull()}
   */
  public final Intracomm createGroup(Group group, int tag) throws MPIException {
    return new Intracomm(
        Derivations.createGroup(state(), Derivations.subgroup(state(), Group.stateOf(group)), tag));
  }

  /**
   * Arranges the first ranks in a Cartesian grid ({@code MPI_Cart_create}). Collective.
   *
   * @param dims the ranks along each dimension; see {@link CartComm#createDims}
   * @param periods whether each dimension wraps round
   * @param reorder has no effect
   * @return at a rank that is left over, a communicator that {@link #isNull()}
   * @throws MPIException with {@link MPI#ERR_DIMS} if a dimension is not positive, or {@link
   *     MPI#ERR_ARG} if the grid has more ranks than this communicator
   */
  public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder)
      throws MPIException {
    return new CartComm(CartesianTopology.create(state(), dims, periods));
  }

  /**
   * Arranges the first ranks in a graph that every rank knows whole ({@code MPI_Graph_create}).
   * Collective.
   *
   * @param index for each node, where its neighbours end in {@code edges}
   * @param edges the neighbours of all nodes, end to end
   * @param reorder has no effect
   * @return at a rank that is left over, a communicator that {@link #isNull()}
   */
  public final GraphComm createGraph(int[] index, int[] edges, boolean reorder)
      throws MPIException {
    return new GraphComm(GraphTopology.create(state(), index, edges));
  }

  /**
   * Creates a weighted distributed graph, of which each rank may name any edges ({@code
   * MPI_Dist_graph_create}). Collective.
   *
   * @param sources the ranks at which the edges that this rank names start
   * @param degrees the number of edges from each of those
   * @param destinations where the edges end, source after source
   * @param weights 0 or more for each edge, in the order of {@code destinations}
   * @param info has no effect
   * @param reorder has no effect
   */
  public final GraphComm createDistGraph(
      int[] sources, int[] degrees, int[] destinations, int[] weights, Info info, boolean reorder)
      throws MPIException {
    return new GraphComm(
        DistributedTopology.scattered(state(), sources, degrees, destinations, weights));
  }

  /**
   * Creates an unweighted distributed graph, of which each rank may name any edges ({@code
   * MPI_Dist_graph_create}). Collective.
   *
   * @param sources the ranks at which the edges that this rank names start
   * @param degrees the number of edges from each of those
   * @param destinations where the edges end, source after source
   * @param info has no effect
   * @param reorder has no effect
   */
  public final GraphComm createDistGraph(
      int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder)
      throws MPIException {
    return new GraphComm(
        DistributedTopology.scattered(state(), sources, degrees, destinations, null));
  }

  /**
   * Creates a weighted distributed graph, of which each rank names its own edges ({@code
   * MPI_Dist_graph_create_adjacent}). Collective.
   *
   * @param sources the ranks with an edge to this one
   * @param sourceWeights 0 or more for each source
   * @param destinations the ranks to which this one has an edge
   * @param destWeights 0 or more for each destination
   * @param info has no effect
   * @param reorder has no effect
   */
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

  /**
   * Creates an unweighted distributed graph, of which each rank names its own edges ({@code
   * MPI_Dist_graph_create_adjacent}). Collective.
   *
   * @param sources the ranks with an edge to this one
   * @param destinations the ranks to which this one has an edge
   * @param info has no effect
   * @param reorder has no effect
   */
  public final GraphComm createDistGraphAdjacent(
      int[] sources, int[] destinations, Info info, boolean reorder) throws MPIException {
    return new GraphComm(DistributedTopology.adjacent(state(), sources, null, destinations, null));
  }

  /**
   * Opens a port on which this rank can {@link #accept} ({@code MPI_Open_port}).
   *
   * @return the port's name, which is a secret: it lets its holder into this job
   */
  public static String openPort() throws MPIException {
    return dynamic().ports.open();
  }

  /**
   * Opens a port on which this rank can {@link #accept} ({@code MPI_Open_port}).
   *
   * @param info has no effect
   * @return the port's name, which is a secret: it lets its holder into this job
   */
  public static String openPort(@Nullable Info info) throws MPIException {
    return openPort();
  }

  /** Closes a port of this rank's, and fails the clients that wait ({@code MPI_Close_port}). */
  public static void closePort(String name) throws MPIException {
    dynamic().ports.close(name);
  }

  /**
   * Waits for another group to {@link #connect} to a port ({@code MPI_Comm_accept}). Collective.
   *
   * @param port matters only at the root, which must have opened it
   * @return an intercommunicator to the other group
   * @throws MPIException with {@link MPI#ERR_PORT} if the port is not open at the root
   */
  public final Intercomm accept(@Nullable String port, int root) throws MPIException {
    return new Intercomm(dynamic().ports.accept(state(), port, root));
  }

  /**
   * Waits for another group to {@link #connect} to a port ({@code MPI_Comm_accept}). Collective.
   *
   * @param port matters only at the root, which must have opened it
   * @param info has no effect
   * @return an intercommunicator to the other group
   * @throws MPIException with {@link MPI#ERR_PORT} if the port is not open at the root
   */
  public final Intercomm accept(@Nullable String port, @Nullable Info info, int root)
      throws MPIException {
    return accept(port, root);
  }

  /**
   * Waits until a port's owner accepts this group ({@code MPI_Comm_connect}). Collective.
   *
   * @param port matters only at the root; a result of {@link #openPort()} in this job or another
   * @return an intercommunicator to the accepting group
   * @throws MPIException with {@link MPI#ERR_PORT} if the port is closed or cannot be reached
   */
  public final Intercomm connect(@Nullable String port, int root) throws MPIException {
    return new Intercomm(dynamic().ports.connect(state(), "MPI_Comm_connect", port, root));
  }

  /**
   * Waits until a port's owner accepts this group ({@code MPI_Comm_connect}). Collective.
   *
   * @param port matters only at the root; a result of {@link #openPort()} in this job or another
   * @param info has no effect
   * @return an intercommunicator to the accepting group
   * @throws MPIException with {@link MPI#ERR_PORT} if the port is closed or cannot be reached
   */
  public final Intercomm connect(@Nullable String port, @Nullable Info info, int root)
      throws MPIException {
    return connect(port, root);
  }

  /**
   * Lets this user's jobs find a port by a service name, until this rank finalizes ({@code
   * MPI_Publish_name}).
   *
   * @throws MPIException with {@link MPI#ERR_SERVICE} if this job has published the name already
   */
  public static void publishName(String service, String port) throws MPIException {
    dynamic().names.publish(service, port);
  }

  /**
   * Lets this user's jobs find a port by a service name, until this rank finalizes ({@code
   * MPI_Publish_name}).
   *
   * @param info has no effect
   * @throws MPIException with {@link MPI#ERR_SERVICE} if this job has published the name already
   */
  public static void publishName(String service, @Nullable Info info, String port)
      throws MPIException {
    publishName(service, port);
  }

  /**
   * Withdraws a service name that {@link #publishName} has published ({@code MPI_Unpublish_name}).
   *
   * @throws MPIException with {@link MPI#ERR_SERVICE} unless the name is published with this port
   */
  public static void unpublishName(String service, String port) throws MPIException {
    dynamic().names.unpublish(service, port);
  }

  /**
   * Withdraws a service name that {@link #publishName} has published ({@code MPI_Unpublish_name}).
   *
   * @param info has no effect
   * @throws MPIException with {@link MPI#ERR_SERVICE} unless the name is published with this port
   */
  public static void unpublishName(String service, @Nullable Info info, String port)
      throws MPIException {
    unpublishName(service, port);
  }

  /**
   * Returns the port that is published under a service name ({@code MPI_Lookup_name}).
   *
   * @throws MPIException with {@link MPI#ERR_NAME} at once if there is none
   */
  public static String lookupName(String service) throws MPIException {
    return dynamic().names.lookUp(service);
  }

  /**
   * Returns the port that is published under a service name ({@code MPI_Lookup_name}).
   *
   * @param info has no effect
   * @throws MPIException with {@link MPI#ERR_NAME} at once if there is none
   */
  public static String lookupName(String service, @Nullable Info info) throws MPIException {
    return lookupName(service);
  }

  /**
   * Starts a job on the root's host, and connects to it ({@code MPI_Comm_spawn}). Only the root's
   * command, arguments, count and hints matter. Collective.
   *
   * @param command {@code java}, a source file, a jar, a class, or a program that starts a JVM
   * @param argv its arguments, or null
   * @param maxprocs the number of ranks to start
   * @param info may give the working directory as {@code wdir}
   * @param errcodes gets each new rank's error class; may be null
   * @return an intercommunicator to the new job's ranks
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
   * Starts one job of several commands on the root's host, and connects to it ({@code
   * MPI_Comm_spawn_multiple}). Collective; only the root's arrays matter. The new ranks form one
   * world in the order of the commands, and {@link MPI#APPNUM} tells each the index of its command.
   *
   * @param commands each as for {@link #spawn}
   * @param argv each command's arguments; it or any entry may be null
   * @param maxprocs the number of ranks of each command
   * @param info may give each command's working directory as {@code wdir}; it or any entry may be
   *     null
   * @param errcodes gets each new rank's error class; may be null
   * @return an intercommunicator to the new job's ranks
   * @throws MPIException with {@link MPI#ERR_SPAWN} if the job ends before its {@code MPI.Init}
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
    @Nullable T[] place = ObjectItems.placeFor(type);
    place[0] = object;
    ObjectCollectives.broadcast(state(), "bcastObject", () -> ObjectItems.of(place), root);
    return place[0];
  }

  /**
   * Combines the items of the ranks from 0 up to and including this one ({@code MPI_Scan}).
   *
   * @param sendbuf this rank's operands, or null if they are in {@code recvbuf}
   */
  public final void scan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.scan(begin("MPI_Scan"), sendbuf, recvbuf, count, typeOf(type), opOf(op)).run();
  }

  /**
   * Starts combining the items of the ranks from 0 up to and including this one ({@code
   * MPI_Iscan}). MPI owns the buffers until the request has completed.
   *
   * @param sendbuf this rank's operands, or null if they are in {@code recvbuf}
   */
  public final Request iScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.scan(begin("MPI_Iscan"), sendbuf, recvbuf, count, typeOf(type), opOf(op))
            .start());
  }

  /**
   * Starts combining the items of the ranks from 0 up to and including this one ({@code
   * MPI_Iscan}). MPI owns the buffers until the request has completed.
   *
   * @param sendbuf this rank's operands, or null if they are in {@code recvbuf}
   */
  public final Request iScan(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iScan((Object) sendbuf, (Object) recvbuf, count, type, op);
  }

  /**
   * Combines the items of the ranks from 0 up to and including this one, in place ({@code
   * MPI_Scan}).
   *
   * @param buf this rank's operands, which the result replaces ({@code MPI_IN_PLACE})
   */
  public final void scan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.scan(begin("MPI_Scan"), null, buf, count, typeOf(type), opOf(op)).run();
  }

  /**
   * Starts combining the items of the ranks from 0 up to and including this one, in place ({@code
   * MPI_Iscan}). MPI owns the buffers until the request has completed.
   *
   * @param buf this rank's operands, which the result replaces ({@code MPI_IN_PLACE})
   */
  public final Request iScan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.scan(begin("MPI_Iscan"), null, buf, count, typeOf(type), opOf(op)).start());
  }

  /**
   * Starts combining the items of the ranks from 0 up to and including this one, in place ({@code
   * MPI_Iscan}). MPI owns the buffers until the request has completed.
   *
   * @param buf this rank's operands, which the result replaces ({@code MPI_IN_PLACE})
   */
  public final Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iScan((Object) buf, count, type, op);
  }

  /**
   * Combines the items of the ranks below this one ({@code MPI_Exscan}).
   *
   * @param sendbuf this rank's operands, or null if they are in {@code recvbuf}
   * @param recvbuf takes the result; unchanged at rank 0
   */
  public final void exScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.exScan(begin("MPI_Exscan"), sendbuf, recvbuf, count, typeOf(type), opOf(op))
        .run();
  }

  /**
   * Starts combining the items of the ranks below this one ({@code MPI_Iexscan}). MPI owns the
   * buffers until the request has completed.
   *
   * @param sendbuf this rank's operands, or null if they are in {@code recvbuf}
   * @param recvbuf takes the result; unchanged at rank 0
   */
  public final Request iExScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.exScan(begin("MPI_Iexscan"), sendbuf, recvbuf, count, typeOf(type), opOf(op))
            .start());
  }

  /**
   * Starts combining the items of the ranks below this one ({@code MPI_Iexscan}). MPI owns the
   * buffers until the request has completed.
   *
   * @param sendbuf this rank's operands, or null if they are in {@code recvbuf}
   * @param recvbuf takes the result; unchanged at rank 0
   */
  public final Request iExScan(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iExScan((Object) sendbuf, (Object) recvbuf, count, type, op);
  }

  /**
   * Combines the items of the ranks below this one, in place ({@code MPI_Exscan}).
   *
   * @param buf this rank's operands, which the result replaces ({@code MPI_IN_PLACE}), except at
   *     rank 0
   */
  public final void exScan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    ReductionCalls.exScan(begin("MPI_Exscan"), null, buf, count, typeOf(type), opOf(op)).run();
  }

  /**
   * Starts combining the items of the ranks below this one, in place ({@code MPI_Iexscan}). MPI
   * owns the buffers until the request has completed.
   *
   * @param buf this rank's operands, which the result replaces ({@code MPI_IN_PLACE}), except at
   *     rank 0
   */
  public final Request iExScan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    return new Request(
        ReductionCalls.exScan(begin("MPI_Iexscan"), null, buf, count, typeOf(type), opOf(op))
            .start());
  }

  /**
   * Starts combining the items of the ranks below this one, in place ({@code MPI_Iexscan}). MPI
   * owns the buffers until the request has completed.
   *
   * @param buf this rank's operands, which the result replaces ({@code MPI_IN_PLACE}), except at
   *     rank 0
   */
  public final Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iExScan((Object) buf, count, type, op);
  }
}
