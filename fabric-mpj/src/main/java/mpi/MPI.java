package mpi;

import io.jfabric.Job;
import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.comm.ErrorPolicy;
import io.jfabric.mpi.comm.Lifecycle;
import io.jfabric.mpi.comm.LocalRank;
import io.jfabric.mpi.comm.RequestState;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Operator;
import io.jfabric.mpi.engine.RankMap;
import io.jfabric.mpj.Codes;
import io.jfabric.mpj.ImpliedFinalize;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;

/** The start and end of MPI, and its constants, which have the values of MPJ Express. */
public class MPI {
  /** All ranks of the job, as the calling rank sees them. */
  public static final Intracomm COMM_WORLD =
      new Intracomm(() -> LocalRank.currentOrFinalized().world);

  /** The calling rank alone. It is an {@link Intracomm}. */
  public static final Comm COMM_SELF = new Intracomm(() -> LocalRank.currentOrFinalized().self);

  public static final Comm COMM_NULL = new Comm(Comm.FREED);
  public static final Group GROUP_EMPTY = new Group(RankMap.EMPTY);
  public static final Group GROUP_NULL = new Group(null);
  public static final Request REQUEST_NULL = new Request(new RequestState(null), null);
  public static final Status EMPTY_STATUS = new Status();
  public static final Errhandler ERRORS_ARE_FATAL = new Errhandler(ErrorPolicy.FATAL);
  public static final Errhandler ERRORS_RETURN = new Errhandler(ErrorPolicy.RETURN);

  // Ranks, tags and results that stand for something else.
  public static final int UNDEFINED = Codes.UNDEFINED;
  public static final int ANY_SOURCE = Codes.ANY;
  public static final int ANY_TAG = Codes.ANY;
  public static final int PROC_NULL = Codes.PROC_NULL;

  // Thread levels.
  public static final int THREAD_SINGLE = 1;
  public static final int THREAD_FUNNELED = 2;
  public static final int THREAD_SERIALIZED = 3;
  public static final int THREAD_MULTIPLE = 4;

  // Results of comparisons.
  public static final int IDENT = 0;
  public static final int SIMILAR = 1;
  public static final int UNEQUAL = 2;
  public static final int CONGRUENT = 3;

  // Topologies.
  public static final int GRAPH = 1;
  public static final int CART = 2;

  // Attribute keys.
  public static final int TAG_UB = Constants.TAG_UB;
  public static final int HOST = Constants.HOST;
  public static final int IO = Constants.IO;

  // Messages take no room beyond their data.
  public static final int BSEND_OVERHEAD = 0;
  public static final int SEND_OVERHEAD = 0;
  public static final int RECV_OVERHEAD = 0;

  /** The processors that this JVM may use. */
  public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

  public static final Datatype BYTE = primitive(Element.BYTE);
  public static final Datatype CHAR = primitive(Element.CHAR);
  public static final Datatype SHORT = primitive(Element.SHORT);
  public static final Datatype BOOLEAN = primitive(Element.BOOLEAN);
  public static final Datatype INT = primitive(Element.INT);
  public static final Datatype LONG = primitive(Element.LONG);
  public static final Datatype FLOAT = primitive(Element.FLOAT);
  public static final Datatype DOUBLE = primitive(Element.DOUBLE);

  /** A value and its index, for {@link #MINLOC} and {@link #MAXLOC}; and so are the next four. */
  public static final Datatype SHORT2 = pair(Element.SHORT);

  public static final Datatype INT2 = pair(Element.INT);
  public static final Datatype LONG2 = pair(Element.LONG);
  public static final Datatype FLOAT2 = pair(Element.FLOAT);
  public static final Datatype DOUBLE2 = pair(Element.DOUBLE);

  /** The bytes that {@link Comm#Pack} makes. */
  public static final Datatype PACKED =
      Datatype.of(DatatypeState.PACKED, Element.BYTE, Datatype.Kind.PRIMITIVES);

  /** A serializable object, or null. A receive replaces the array's element with a copy. */
  public static final Datatype OBJECT =
      Datatype.of(
          DatatypeState.createContiguous(1, DatatypeState.PACKED),
          Element.BYTE,
          Datatype.Kind.OBJECTS);

  /** Marks where a struct starts. */
  public static final Datatype LB = Datatype.marker(true);

  /** Marks where a struct ends. */
  public static final Datatype UB = Datatype.marker(false);

  public static final Datatype NULL =
      Datatype.of(DatatypeState.NULL, Element.BYTE, Datatype.Kind.NONE);

  public static final Op MAX = new Op(Operator.MAX);
  public static final Op MIN = new Op(Operator.MIN);
  public static final Op SUM = new Op(Operator.SUM);
  public static final Op PROD = new Op(Operator.PROD);
  public static final Op LAND = new Op(Operator.LAND);
  public static final Op BAND = new Op(Operator.BAND);
  public static final Op LOR = new Op(Operator.LOR);
  public static final Op BOR = new Op(Operator.BOR);
  public static final Op LXOR = new Op(Operator.LXOR);
  public static final Op BXOR = new Op(Operator.BXOR);
  public static final Op MINLOC = new Op(Operator.MINLOC);
  public static final Op MAXLOC = new Op(Operator.MAXLOC);

  /** The launcher's arguments are the rank, a configuration, and one of these. */
  private static final Set<String> DEVICES =
      Set.of("smpdev", "niodev", "hybdev", "mxdev", "native");

  private static final int LAUNCHER_ARGUMENTS = 3;
  private static final double SECONDS_PER_NANO = 1e-9;

  /** Everything here is static, but MPJ Express has this constructor. */
  public MPI() {}

  /**
   * Starts MPI at {@link #THREAD_MULTIPLE} ({@code MPI_Init}). Every rank calls this or {@link
   * #initThread}, once.
   *
   * @return the arguments without the launcher's three, if they start with those
   */
  public static String[] Init(String[] argv) {
    return initThread(THREAD_MULTIPLE, 0, argv);
  }

  /**
   * Starts MPI at a thread level ({@code MPI_Init_thread}). Every rank calls this or {@link #Init},
   * once.
   *
   * @param required {@link #THREAD_SINGLE}, {@link #THREAD_FUNNELED}, {@link #THREAD_SERIALIZED} or
   *     {@link #THREAD_MULTIPLE}; only the last pays for locks
   * @param provided not used; the level provided is the one required
   * @return the arguments without the launcher's three, if they start with those
   */
  public static String[] initThread(int required, int provided, String[] argv) {
    String[] given = argv == null ? new String[0] : argv;
    boolean launched =
        given.length >= LAUNCHER_ARGUMENTS && DEVICES.contains(String.valueOf(given[2]));
    String[] own = Arrays.copyOfRange(given, launched ? LAUNCHER_ARGUMENTS : 0, given.length);
    LocalRank.init(
        Math.clamp(required, THREAD_SINGLE, THREAD_MULTIPLE) - THREAD_SINGLE,
        Arrays.asList(own.clone()));
    Errorhandler_set(ERRORS_RETURN);
    Job.current().afterLastThread(ImpliedFinalize.current());
    return own;
  }

  /**
   * Waits for all ranks, and ends MPI ({@code MPI_Finalize}). A rank whose threads end without this
   * call makes it then; {@link System#exit} without it ends the whole job.
   */
  public static void Finalize() {
    Job.current().afterLastThread(null);
    // The call of a shutdown hook comes after the implied one.
    if (!ImpliedFinalize.current().isDone()) {
      LocalRank.current().finish();
    }
  }

  /**
   * Tells whether MPI is running ({@code MPI_Initialized}). Unlike the standard's call, it is false
   * again after {@link #Finalize}.
   */
  public static boolean Initialized() {
    return Lifecycle.current().isInitialized() && !Lifecycle.current().isFinalized();
  }

  /**
   * Returns the thread level that MPI was started at, such as {@link #THREAD_MULTIPLE} ({@code
   * MPI_Query_thread}).
   */
  public static int queryThread() {
    return LocalRank.current().threadLevel + THREAD_SINGLE;
  }

  /** Tells whether the calling thread is the one that started MPI ({@code MPI_Is_thread_main}). */
  public static boolean isMainThread() {
    return LocalRank.current().mainThread == Thread.currentThread();
  }

  /**
   * Returns the seconds since an arbitrary moment, for measuring differences on one rank ({@code
   * MPI_Wtime}). In a simulation the time is virtual.
   */
  public static double Wtime() {
    return Job.current().nanoTime() * SECONDS_PER_NANO;
  }

  /**
   * Returns the unit in which {@link #Wtime()} counts, in seconds: one nanosecond ({@code
   * MPI_Wtick}).
   */
  public static double Wtick() {
    return SECONDS_PER_NANO;
  }

  /**
   * Returns the name of this rank's host, or in a simulation of its node ({@code
   * MPI_Get_processor_name}).
   */
  public static String Get_processor_name() {
    return Job.current().hostName();
  }

  /**
   * Gives this rank's buffered sends room for their copies ({@code MPI_Buffer_attach}).
   *
   * @param userBuffer its capacity, with that of any attached already, is the most bytes that they
   *     may hold at once
   * @throws MPIException with {@code ERR_BUFFER} if it is null
   */
  public static void Buffer_attach(ByteBuffer userBuffer) {
    LocalRank.current()
        .bufferedSends
        .attachAnother(userBuffer, userBuffer == null ? 0 : userBuffer.capacity());
  }

  /**
   * Waits until the buffered sends have left, and detaches their buffer ({@code
   * MPI_Buffer_detach}).
   */
  public static void Buffer_detach() {
    LocalRank.current().bufferedSends.detach();
  }

  /**
   * Chooses what errors do in the predefined communicators, and in those made from them later
   * ({@code MPI_Comm_set_errhandler}).
   *
   * @param errhandler {@link #ERRORS_RETURN} to throw them, or {@link #ERRORS_ARE_FATAL} to abort
   *     the job
   */
  public static void Errorhandler_set(Errhandler errhandler) {
    LocalRank.current().world.setErrhandler(errhandler.policy);
    LocalRank.current().self.setErrhandler(errhandler.policy);
  }

  /**
   * Returns the error handler of {@link #COMM_WORLD}, which is {@link #ERRORS_RETURN} at first
   * ({@code MPI_Comm_get_errhandler}).
   */
  public static Errhandler Errorhandler_get() {
    return LocalRank.current().world.errhandler() == ErrorPolicy.RETURN
        ? ERRORS_RETURN
        : ERRORS_ARE_FATAL;
  }

  static int comparison(int engineResult) {
    return switch (engineResult) {
      case Constants.IDENT -> IDENT;
      case Constants.CONGRUENT -> CONGRUENT;
      case Constants.SIMILAR -> SIMILAR;
      default -> UNEQUAL;
    };
  }

  private static Datatype primitive(Element element) {
    return Datatype.of(DatatypeState.of(element), element, Datatype.Kind.PRIMITIVES);
  }

  private static Datatype pair(Element element) {
    return Datatype.of(
        DatatypeState.createContiguous(2, DatatypeState.of(element)), element, Datatype.Kind.PAIRS);
  }
}
