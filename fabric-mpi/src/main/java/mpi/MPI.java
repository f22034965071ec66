package mpi;

import io.jfabric.Job;
import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.ErrorPolicy;
import io.jfabric.mpi.comm.Lifecycle;
import io.jfabric.mpi.comm.LocalRank;
import io.jfabric.mpi.comm.RequestState;
import io.jfabric.mpi.data.DirectBuffers;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Operator;
import io.jfabric.mpi.engine.RankMap;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The start and end of MPI, its constants, and buffers. Numeric constants have Open MPI's values.
 *
 * <p>Which threads may call follows the level that {@link #InitThread} provided; any may use the
 * constants and make buffers. A buffer that is attached for buffered sends is MPI's until it is
 * detached.
 */
public final class MPI {
  /** All ranks of the job, as the calling rank sees them. */
  public static final Intracomm COMM_WORLD = new Intracomm(null, Comm.Predefined.WORLD);

  /** The calling rank alone. */
  public static final Intracomm COMM_SELF = new Intracomm(null, Comm.Predefined.SELF);

  public static final Request REQUEST_NULL = new Request(new RequestState(null));
  public static final Group GROUP_EMPTY = new Group(RankMap.EMPTY);
  public static final Info INFO_ENV = new Info(true);
  public static final Info INFO_NULL = new Info(false);

  // The standard.
  public static final int VERSION = 3;
  public static final int SUBVERSION = 1;

  // Thread levels.
  public static final int THREAD_SINGLE = 0;
  public static final int THREAD_FUNNELED = 1;
  public static final int THREAD_SERIALIZED = 2;
  public static final int THREAD_MULTIPLE = Constants.THREAD_MULTIPLE;

  // Ranks, tags and results that stand for something else.
  public static final int ANY_SOURCE = Constants.ANY_SOURCE;
  public static final int ANY_TAG = Constants.ANY_TAG;
  public static final int PROC_NULL = Constants.PROC_NULL;
  public static final int ROOT = Constants.ROOT;
  public static final int UNDEFINED = Constants.UNDEFINED;

  // Topologies.
  public static final int CART = Constants.CART;
  public static final int GRAPH = Constants.GRAPH;
  public static final int DIST_GRAPH = Constants.DIST_GRAPH;

  // Results of comparisons.
  public static final int IDENT = Constants.IDENT;
  public static final int CONGRUENT = Constants.CONGRUENT;
  public static final int SIMILAR = Constants.SIMILAR;
  public static final int UNEQUAL = Constants.UNEQUAL;

  // Attribute keys.
  public static final int KEYVAL_INVALID = -1;
  public static final int TAG_UB = Constants.TAG_UB;
  public static final int HOST = Constants.HOST;
  public static final int IO = Constants.IO;
  public static final int WTIME_IS_GLOBAL = Constants.WTIME_IS_GLOBAL;
  public static final int APPNUM = Constants.APPNUM;
  public static final int LASTUSEDCODE = Constants.LASTUSEDCODE;
  public static final int UNIVERSE_SIZE = Constants.UNIVERSE_SIZE;
  public static final int WIN_BASE = Constants.WIN_BASE;
  public static final int WIN_SIZE = Constants.WIN_SIZE;
  public static final int WIN_DISP_UNIT = Constants.WIN_DISP_UNIT;

  // Limits.
  public static final int BSEND_OVERHEAD = 128;
  public static final int MAX_OBJECT_NAME = Constants.MAX_OBJECT_NAME;
  public static final int MAX_PORT_NAME = 1024;
  public static final int MAX_DATAREP_STRING = 128;
  public static final int MAX_INFO_KEY = 36;
  public static final int MAX_INFO_VAL = 256;

  // Assertions and locks of windows.
  public static final int MODE_NOCHECK = Constants.MODE_NOCHECK;
  public static final int MODE_NOPRECEDE = Constants.MODE_NOPRECEDE;
  public static final int MODE_NOPUT = Constants.MODE_NOPUT;
  public static final int MODE_NOSTORE = Constants.MODE_NOSTORE;
  public static final int MODE_NOSUCCEED = Constants.MODE_NOSUCCEED;
  public static final int LOCK_EXCLUSIVE = Constants.LOCK_EXCLUSIVE;
  public static final int LOCK_SHARED = Constants.LOCK_SHARED;

  // Constants of arrays, which no call takes.
  public static final int ORDER_C = 0;
  public static final int ORDER_FORTRAN = 1;
  public static final int DISTRIBUTE_BLOCK = 0;
  public static final int DISTRIBUTE_CYCLIC = 1;
  public static final int DISTRIBUTE_NONE = 2;
  public static final int DISTRIBUTE_DFLT_DARG = -1;

  // Constants of files.
  public static final int MODE_CREATE = 1;
  public static final int MODE_RDONLY = 2;
  public static final int MODE_WRONLY = 4;
  public static final int MODE_RDWR = 8;
  public static final int MODE_DELETE_ON_CLOSE = 16;
  public static final int MODE_UNIQUE_OPEN = 32;
  public static final int MODE_EXCL = 64;
  public static final int MODE_APPEND = 128;
  public static final int MODE_SEQUENTIAL = 256;
  public static final int DISPLACEMENT_CURRENT = Constants.DISPLACEMENT_CURRENT;
  public static final int SEEK_SET = Constants.SEEK_SET;
  public static final int SEEK_CUR = Constants.SEEK_CUR;
  public static final int SEEK_END = Constants.SEEK_END;

  // Error classes.
  public static final int SUCCESS = ErrorClass.SUCCESS;
  public static final int ERR_BUFFER = ErrorClass.ERR_BUFFER;
  public static final int ERR_COUNT = ErrorClass.ERR_COUNT;
  public static final int ERR_TYPE = ErrorClass.ERR_TYPE;
  public static final int ERR_TAG = ErrorClass.ERR_TAG;
  public static final int ERR_COMM = ErrorClass.ERR_COMM;
  public static final int ERR_RANK = ErrorClass.ERR_RANK;
  public static final int ERR_REQUEST = ErrorClass.ERR_REQUEST;
  public static final int ERR_ROOT = ErrorClass.ERR_ROOT;
  public static final int ERR_GROUP = ErrorClass.ERR_GROUP;
  public static final int ERR_OP = ErrorClass.ERR_OP;
  public static final int ERR_TOPOLOGY = ErrorClass.ERR_TOPOLOGY;
  public static final int ERR_DIMS = ErrorClass.ERR_DIMS;
  public static final int ERR_ARG = ErrorClass.ERR_ARG;
  public static final int ERR_UNKNOWN = ErrorClass.ERR_UNKNOWN;
  public static final int ERR_TRUNCATE = ErrorClass.ERR_TRUNCATE;
  public static final int ERR_OTHER = ErrorClass.ERR_OTHER;
  public static final int ERR_INTERN = ErrorClass.ERR_INTERN;
  public static final int ERR_IN_STATUS = ErrorClass.ERR_IN_STATUS;
  public static final int ERR_PENDING = ErrorClass.ERR_PENDING;
  public static final int ERR_ACCESS = ErrorClass.ERR_ACCESS;
  public static final int ERR_AMODE = ErrorClass.ERR_AMODE;
  public static final int ERR_ASSERT = ErrorClass.ERR_ASSERT;
  public static final int ERR_BAD_FILE = ErrorClass.ERR_BAD_FILE;
  public static final int ERR_BASE = ErrorClass.ERR_BASE;
  public static final int ERR_CONVERSION = ErrorClass.ERR_CONVERSION;
  public static final int ERR_DISP = ErrorClass.ERR_DISP;
  public static final int ERR_DUP_DATAREP = ErrorClass.ERR_DUP_DATAREP;
  public static final int ERR_FILE_EXISTS = ErrorClass.ERR_FILE_EXISTS;
  public static final int ERR_FILE_IN_USE = ErrorClass.ERR_FILE_IN_USE;
  public static final int ERR_FILE = ErrorClass.ERR_FILE;
  public static final int ERR_INFO_KEY = ErrorClass.ERR_INFO_KEY;
  public static final int ERR_INFO_NOKEY = ErrorClass.ERR_INFO_NOKEY;
  public static final int ERR_INFO_VALUE = ErrorClass.ERR_INFO_VALUE;
  public static final int ERR_INFO = ErrorClass.ERR_INFO;
  public static final int ERR_IO = ErrorClass.ERR_IO;
  public static final int ERR_KEYVAL = ErrorClass.ERR_KEYVAL;
  public static final int ERR_LOCKTYPE = ErrorClass.ERR_LOCKTYPE;
  public static final int ERR_NAME = ErrorClass.ERR_NAME;
  public static final int ERR_NO_MEM = ErrorClass.ERR_NO_MEM;
  public static final int ERR_NOT_SAME = ErrorClass.ERR_NOT_SAME;
  public static final int ERR_NO_SPACE = ErrorClass.ERR_NO_SPACE;
  public static final int ERR_NO_SUCH_FILE = ErrorClass.ERR_NO_SUCH_FILE;
  public static final int ERR_PORT = ErrorClass.ERR_PORT;
  public static final int ERR_QUOTA = ErrorClass.ERR_QUOTA;
  public static final int ERR_READ_ONLY = ErrorClass.ERR_READ_ONLY;
  public static final int ERR_RMA_CONFLICT = ErrorClass.ERR_RMA_CONFLICT;
  public static final int ERR_RMA_SYNC = ErrorClass.ERR_RMA_SYNC;
  public static final int ERR_SERVICE = ErrorClass.ERR_SERVICE;
  public static final int ERR_SIZE = ErrorClass.ERR_SIZE;
  public static final int ERR_SPAWN = ErrorClass.ERR_SPAWN;
  public static final int ERR_UNSUPPORTED_DATAREP = ErrorClass.ERR_UNSUPPORTED_DATAREP;
  public static final int ERR_UNSUPPORTED_OPERATION = ErrorClass.ERR_UNSUPPORTED_OPERATION;
  public static final int ERR_WIN = ErrorClass.ERR_WIN;
  public static final int ERR_PROC_ABORTED = ErrorClass.ERR_PROC_ABORTED;
  public static final int ERR_LASTCODE = ErrorClass.ERR_LASTCODE;
  public static final int ERR_SYSRESOURCE = ErrorClass.ERR_SYSRESOURCE;

  public static final Errhandler ERRORS_ARE_FATAL =
      new Errhandler("MPI_ERRORS_ARE_FATAL", ErrorPolicy.FATAL);
  public static final Errhandler ERRORS_ABORT =
      new Errhandler("MPI_ERRORS_ABORT", ErrorPolicy.ABORT);
  public static final Errhandler ERRORS_RETURN =
      new Errhandler("MPI_ERRORS_RETURN", ErrorPolicy.RETURN);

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
  public static final Op REPLACE = new Op(Operator.REPLACE);
  public static final Op NO_OP = new Op(Operator.NO_OP);

  public static final Datatype DATATYPE_NULL = new Datatype(DatatypeState.NULL);
  public static final Datatype PACKED = new Datatype(DatatypeState.PACKED);
  public static final Datatype BYTE = predefined(Element.BYTE);
  public static final Datatype CHAR = predefined(Element.CHAR);
  public static final Datatype SHORT = predefined(Element.SHORT);
  public static final Datatype BOOLEAN = predefined(Element.BOOLEAN);
  public static final Datatype INT = predefined(Element.INT);
  public static final Datatype LONG = predefined(Element.LONG);
  public static final Datatype FLOAT = predefined(Element.FLOAT);
  public static final Datatype DOUBLE = predefined(Element.DOUBLE);
  public static final Datatype FLOAT_COMPLEX = predefined(Element.FLOAT_COMPLEX);
  public static final Datatype DOUBLE_COMPLEX = predefined(Element.DOUBLE_COMPLEX);
  public static final Datatype INT2 = predefined(Element.INT2);
  public static final Datatype SHORT_INT = predefined(Element.SHORT_INT);
  public static final Datatype LONG_INT = predefined(Element.LONG_INT);
  public static final Datatype FLOAT_INT = predefined(Element.FLOAT_INT);
  public static final Datatype DOUBLE_INT = predefined(Element.DOUBLE_INT);

  // The layouts of the pairs that MINLOC and MAXLOC reduce.
  public static final Int2 int2 = new Int2();
  public static final ShortInt shortInt = new ShortInt();
  public static final LongInt longInt = new LongInt();
  public static final FloatInt floatInt = new FloatInt();
  public static final DoubleInt doubleInt = new DoubleInt();

  private static final double SECONDS_PER_NANO = 1e-9;

  /** Everything here is static, but the bindings have this constructor. */
  public MPI() {}

  /**
   * Starts MPI at {@link #THREAD_SINGLE} ({@code MPI_Init}). Every rank calls this or {@link
   * #InitThread}, once.
   *
   * @return {@code args}, unchanged
   */
  public static String[] Init(String[] args) throws MPIException {
    InitThread(args, THREAD_SINGLE);
    return args;
  }

  /**
   * Starts MPI at a thread level ({@code MPI_Init_thread}). Every rank calls this or {@link #Init},
   * once.
   *
   * @param args the program's arguments, for {@link #INFO_ENV}; may be null
   * @param required {@link #THREAD_SINGLE}, {@link #THREAD_FUNNELED}, {@link #THREAD_SERIALIZED} or
   *     {@link #THREAD_MULTIPLE}; only the last pays for locks
   * @return the level provided, which is the one required
   */
  public static int InitThread(String @Nullable [] args, int required) throws MPIException {
    int level = Math.clamp(required, THREAD_SINGLE, THREAD_MULTIPLE);
    LocalRank.init(level, args == null ? List.of() : Arrays.asList(args.clone()));
    if (LocalRank.current().isSpawned()) {
      var _ = Intercomm.getParent();
    }
    return level;
  }

  /**
   * Waits for all ranks, and ends MPI ({@code MPI_Finalize}). A rank that ends without this call
   * ends the whole job.
   *
   * @throws MPIException if errors return and an operation that no call waited for has failed; MPI
   *     has ended all the same
   */
  public static void Finalize() throws MPIException {
    LocalRank.current().finish();
  }

  /** Tells whether MPI has been started, even if it has ended since ({@code MPI_Initialized}). */
  public static boolean isInitialized() throws MPIException {
    return Lifecycle.current().isInitialized();
  }

  /** Tells whether {@link #Finalize} has ended MPI ({@code MPI_Finalized}). */
  public static boolean isFinalized() throws MPIException {
    return Lifecycle.current().isFinalized();
  }

  /**
   * Returns the thread level that MPI was started at, such as {@link #THREAD_MULTIPLE} ({@code
   * MPI_Query_thread}).
   */
  public static int queryThread() throws MPIException {
    return LocalRank.current().threadLevel;
  }

  /** Tells whether the calling thread is the one that started MPI ({@code MPI_Is_thread_main}). */
  public static boolean isThreadMain() throws MPIException {
    return LocalRank.current().mainThread == Thread.currentThread();
  }

  /**
   * Returns the seconds since an arbitrary moment, for measuring differences on one rank ({@code
   * MPI_Wtime}). In a simulation the time is virtual.
   */
  public static double wtime() throws MPIException {
    return Job.current().nanoTime() * SECONDS_PER_NANO;
  }

  /**
   * Returns the unit in which {@link #wtime()} counts, in seconds: one nanosecond ({@code
   * MPI_Wtick}).
   */
  public static double wtick() throws MPIException {
    return SECONDS_PER_NANO;
  }

  /**
   * Returns the name of this rank's host, or in a simulation of its node ({@code
   * MPI_Get_processor_name}).
   */
  public static String getProcessorName() throws MPIException {
    return Job.current().hostName();
  }

  /** Returns the version of the MPI standard that is implemented, 3.1 ({@code MPI_Get_version}). */
  public static Version getVersion() {
    return new Version(VERSION, SUBVERSION);
  }

  /**
   * Returns a line that names this library and the version of MPI that it implements ({@code
   * MPI_Get_library_version}).
   */
  public static String getLibVersion() {
    return "jfabric MPI " + VERSION + "." + SUBVERSION;
  }

  /**
   * Gives this rank's buffered sends room for their copies ({@code MPI_Buffer_attach}).
   *
   * @param buffer its length is the most bytes that they may hold at once; no overhead is charged
   * @throws MPIException with {@link #ERR_BUFFER} if it is null, or a buffer is attached already
   */
  public static void attachBuffer(byte[] buffer) throws MPIException {
    LocalRank.current().bufferedSends.attach(buffer, buffer == null ? 0 : buffer.length);
  }

  /**
   * Waits until the buffered sends have left, and takes their buffer back ({@code
   * MPI_Buffer_detach}).
   *
   * @return the array that {@link #attachBuffer} was given, or null if none is attached
   */
  public static byte @Nullable [] detachBuffer() throws MPIException {
    return (byte[]) LocalRank.current().bufferedSends.detach();
  }

  /** Does nothing; the standard keeps this call for profilers ({@code MPI_Pcontrol}). */
  public static void pControl(int level, @Nullable Object obj) {}

  /** Allocates a direct buffer of {@code capacity} bytes, in the native byte order. */
  public static ByteBuffer newByteBuffer(int capacity) {
    return DirectBuffers.remember(ByteBuffer.allocateDirect(capacity))
        .order(ByteOrder.nativeOrder());
  }

  /**
   * Returns a buffer on the same memory from element {@code offset} to the capacity, in the native
   * byte order. The offset counts from the start of {@code buf}, whose position and limit are
   * neither used nor changed.
   */
  public static ByteBuffer slice(ByteBuffer buf, int offset) {
    return DirectBuffers.remember(buf)
        .duplicate()
        .clear()
        .position(offset)
        .slice()
        .order(ByteOrder.nativeOrder());
  }

  /**
   * Returns a buffer on an array from element {@code offset} on, in the native byte order. Nothing
   * is copied.
   */
  public static ByteBuffer slice(byte[] buf, int offset) {
    return ByteBuffer.wrap(buf).position(offset).slice().order(ByteOrder.nativeOrder());
  }

  /**
   * Allocates a direct buffer of {@code capacity} {@code char} elements, in the native byte order.
   */
  public static CharBuffer newCharBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Character.BYTES)).asCharBuffer();
  }

  /**
   * Returns a buffer on the same memory from element {@code offset} to the capacity. The offset
   * counts from the start of {@code buf}, whose position and limit are neither used nor changed.
   */
  public static CharBuffer slice(CharBuffer buf, int offset) {
    return DirectBuffers.remember(buf).duplicate().clear().position(offset).slice();
  }

  /** Returns a buffer on an array from element {@code offset} on. Nothing is copied. */
  public static CharBuffer slice(char[] buf, int offset) {
    return CharBuffer.wrap(buf).position(offset).slice();
  }

  /**
   * Allocates a direct buffer of {@code capacity} {@code short} elements, in the native byte order.
   */
  public static ShortBuffer newShortBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Short.BYTES)).asShortBuffer();
  }

  /**
   * Returns a buffer on the same memory from element {@code offset} to the capacity. The offset
   * counts from the start of {@code buf}, whose position and limit are neither used nor changed.
   */
  public static ShortBuffer slice(ShortBuffer buf, int offset) {
    return DirectBuffers.remember(buf).duplicate().clear().position(offset).slice();
  }

  /** Returns a buffer on an array from element {@code offset} on. Nothing is copied. */
  public static ShortBuffer slice(short[] buf, int offset) {
    return ShortBuffer.wrap(buf).position(offset).slice();
  }

  /**
   * Allocates a direct buffer of {@code capacity} {@code int} elements, in the native byte order.
   */
  public static IntBuffer newIntBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Integer.BYTES)).asIntBuffer();
  }

  /**
   * Returns a buffer on the same memory from element {@code offset} to the capacity. The offset
   * counts from the start of {@code buf}, whose position and limit are neither used nor changed.
   */
  public static IntBuffer slice(IntBuffer buf, int offset) {
    return DirectBuffers.remember(buf).duplicate().clear().position(offset).slice();
  }

  /** Returns a buffer on an array from element {@code offset} on. Nothing is copied. */
  public static IntBuffer slice(int[] buf, int offset) {
    return IntBuffer.wrap(buf).position(offset).slice();
  }

  /**
   * Allocates a direct buffer of {@code capacity} {@code long} elements, in the native byte order.
   */
  public static LongBuffer newLongBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Long.BYTES)).asLongBuffer();
  }

  /**
   * Returns a buffer on the same memory from element {@code offset} to the capacity. The offset
   * counts from the start of {@code buf}, whose position and limit are neither used nor changed.
   */
  public static LongBuffer slice(LongBuffer buf, int offset) {
    return DirectBuffers.remember(buf).duplicate().clear().position(offset).slice();
  }

  /** Returns a buffer on an array from element {@code offset} on. Nothing is copied. */
  public static LongBuffer slice(long[] buf, int offset) {
    return LongBuffer.wrap(buf).position(offset).slice();
  }

  /**
   * Allocates a direct buffer of {@code capacity} {@code float} elements, in the native byte order.
   */
  public static FloatBuffer newFloatBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Float.BYTES)).asFloatBuffer();
  }

  /**
   * Returns a buffer on the same memory from element {@code offset} to the capacity. The offset
   * counts from the start of {@code buf}, whose position and limit are neither used nor changed.
   */
  public static FloatBuffer slice(FloatBuffer buf, int offset) {
    return DirectBuffers.remember(buf).duplicate().clear().position(offset).slice();
  }

  /** Returns a buffer on an array from element {@code offset} on. Nothing is copied. */
  public static FloatBuffer slice(float[] buf, int offset) {
    return FloatBuffer.wrap(buf).position(offset).slice();
  }

  /**
   * Allocates a direct buffer of {@code capacity} {@code double} elements, in the native byte
   * order.
   */
  public static DoubleBuffer newDoubleBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Double.BYTES)).asDoubleBuffer();
  }

  /**
   * Returns a buffer on the same memory from element {@code offset} to the capacity. The offset
   * counts from the start of {@code buf}, whose position and limit are neither used nor changed.
   */
  public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
    return DirectBuffers.remember(buf).duplicate().clear().position(offset).slice();
  }

  /** Returns a buffer on an array from element {@code offset} on. Nothing is copied. */
  public static DoubleBuffer slice(double[] buf, int offset) {
    return DoubleBuffer.wrap(buf).position(offset).slice();
  }

  private static Datatype predefined(Element element) {
    return new Datatype(DatatypeState.of(element));
  }
}
