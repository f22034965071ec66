package mpi;

import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.object.ObjectItems;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The layout of items in an array. Sizes, bounds and the distances of {@link #Hvector}, {@link
 * #Hindexed} and {@link #Struct} count the array's elements. Threads may share it, and it needs no
 * commit.
 */
public abstract class Datatype {
  /** What the elements are. Objects are laid out as if each were a byte. */
  enum Kind {
    PRIMITIVES,
    PAIRS,
    OBJECTS,
    NONE
  }

  // MPJ Express declares the class abstract.
  private static final class Concrete extends Datatype {
    Concrete(DatatypeState state, Element unit, Kind kind, boolean marksLb, boolean marksUb) {
      super(state, unit, kind, marksLb, marksUb);
    }
  }

  private final DatatypeState state;
  private final Element unit;
  private final Kind kind;
  private final boolean marksLb;
  private final boolean marksUb;

  private Datatype(DatatypeState state, Element unit, Kind kind, boolean marksLb, boolean marksUb) {
    this.state = state;
    this.unit = unit;
    this.kind = kind;
    this.marksLb = marksLb;
    this.marksUb = marksUb;
  }

  private static Datatype of(
      DatatypeState state, Element unit, Kind kind, boolean marksLb, boolean marksUb) {
    Datatype type = new Concrete(state, unit, kind, marksLb, marksUb);
    state.setHandle(type);
    if (!state.isNull()) {
      state.commit();
    }
    return type;
  }

  static Datatype of(DatatypeState state, Element unit, Kind kind) {
    return of(state, unit, kind, false, false);
  }

  /** {@link MPI#LB} or {@link MPI#UB}. */
  static Datatype marker(boolean lower) {
    return of(
        DatatypeState.createContiguous(0, DatatypeState.INT),
        Element.BYTE,
        Kind.NONE,
        lower,
        !lower);
  }

  /**
   * Creates a datatype of {@code count} items of another, end to end ({@code MPI_Type_contiguous}).
   */
  public static Datatype Contiguous(int count, Datatype oldtype) {
    return oldtype.derived(DatatypeState.createContiguous(count, oldtype.state));
  }

  /**
   * Creates a datatype of equal blocks at a regular stride ({@code MPI_Type_vector}).
   *
   * @param count the number of blocks
   * @param blocklength the items in each block
   * @param stride from the start of one block to the next, in extents of {@code oldtype}
   */
  public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype) {
    return oldtype.derived(DatatypeState.createVector(count, blocklength, stride, oldtype.state));
  }

  /**
   * Creates a datatype of equal blocks at a stride in array elements ({@code
   * MPI_Type_create_hvector}).
   *
   * @param count the number of blocks
   * @param blocklength the items in each block
   * @param stride from the start of one block to the next, in array elements, not bytes
   */
  public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype) {
    return oldtype.derived(
        DatatypeState.createHVector(
            count, blocklength, bytes(stride, oldtype.unit), oldtype.state));
  }

  /**
   * Creates a datatype of blocks that each have a length and a displacement ({@code
   * MPI_Type_indexed}).
   *
   * @param array_of_blocklengths the items in each block
   * @param array_of_displacements where each block starts, in extents of {@code oldtype}
   */
  public static Datatype Indexed(
      int[] array_of_blocklengths, int[] array_of_displacements, Datatype oldtype) {
    return oldtype.derived(
        DatatypeState.createIndexed(array_of_blocklengths, array_of_displacements, oldtype.state));
  }

  /**
   * Creates a datatype of blocks that each have a length and a displacement in array elements
   * ({@code MPI_Type_create_hindexed}).
   *
   * @param array_of_blocklengths the items in each block
   * @param array_of_displacements where each block starts, in array elements, not bytes
   */
  public static Datatype Hindexed(
      int[] array_of_blocklengths, int[] array_of_displacements, Datatype oldtype) {
    return oldtype.derived(
        DatatypeState.createHIndexed(
            array_of_blocklengths, bytes(array_of_displacements, oldtype.unit), oldtype.state));
  }

  /**
   * Creates a datatype of blocks that each have a length, a displacement and a datatype ({@code
   * MPI_Type_create_struct}).
   *
   * @param array_of_blocklengths the items in each block
   * @param array_of_displacements where each block starts, in array elements, not bytes
   * @param array_of_types all made of one kind of element, but for {@link MPI#LB} and {@link
   *     MPI#UB}, which set the bounds
   * @throws MPIException with {@code ERR_TYPE} if the types mix kinds of element
   */
  public static Datatype Struct(
      int[] array_of_blocklengths, int[] array_of_displacements, Datatype[] array_of_types) {
    // Entries beyond the block lengths belong to no block.
    Datatype[] types =
        Arrays.stream(array_of_types).limit(array_of_blocklengths.length).toArray(Datatype[]::new);
    Datatype base = commonBase(types);
    DatatypeState blocks =
        DatatypeState.createStruct(
            array_of_blocklengths,
            bytes(array_of_displacements, base.unit),
            Arrays.stream(types).map(type -> type.state).toArray(DatatypeState[]::new));
    int[] used =
        IntStream.range(0, array_of_blocklengths.length)
            .filter(i -> array_of_blocklengths[i] > 0 && types[i].hasBounds())
            .toArray();
    boolean marksLb = Arrays.stream(used).anyMatch(i -> types[i].marksLb);
    boolean marksUb = Arrays.stream(used).anyMatch(i -> types[i].marksUb);
    int lb =
        Arrays.stream(used)
            .filter(i -> !marksLb || types[i].marksLb)
            .map(i -> array_of_displacements[i] + types[i].Lb())
            .min()
            .orElse(0);
    int ub =
        Arrays.stream(used)
            .filter(i -> !marksUb || types[i].marksUb)
            .map(
                i ->
                    array_of_displacements[i]
                        + types[i].Lb()
                        + array_of_blocklengths[i] * types[i].Extent())
            .max()
            .orElse(0);
    DatatypeState bounded =
        DatatypeState.createResized(blocks, bytes(lb, base.unit), bytes(ub - lb, base.unit));
    return of(bounded, base.unit, base.kind, marksLb, marksUb);
  }

  /** One of the types, whose elements all the others have too. It holds pairs only if all do. */
  private static Datatype commonBase(Datatype[] types) {
    Datatype base = MPI.LB;
    for (Datatype type : types) {
      if (type.kind == Kind.NONE) {
        continue;
      }
      if (base.kind != Kind.NONE
          && (type.unit != base.unit || type.holdsObjects() != base.holdsObjects())) {
        throw Errors.raise(
            ErrorClass.ERR_TYPE,
            "a struct lies in one array, so it cannot mix "
                + base.elementName()
                + " with "
                + type.elementName()
                + "; send objects instead");
      }
      if (base.kind == Kind.NONE || base.kind == Kind.PAIRS) {
        base = type;
      }
    }
    return base;
  }

  private boolean hasBounds() {
    return marksLb || marksUb || layout().size() > 0;
  }

  private String elementName() {
    return holdsObjects() ? "OBJECT" : unit.name();
  }

  private Datatype derived(DatatypeState layout) {
    return of(layout, unit, kind, marksLb, marksUb);
  }

  private static int[] bytes(int[] elements, Element unit) {
    return Arrays.stream(elements).map(count -> bytes(count, unit)).toArray();
  }

  private static int bytes(int elements, Element unit) {
    long bytes = (long) elements * unit.packedBytes();
    if (bytes != (int) bytes) {
      throw Errors.raise(
          ErrorClass.ERR_ARG,
          "a distance of "
              + elements
              + " elements is over 2 GiB; use Vector or Indexed, which count items");
    }
    return (int) bytes;
  }

  /**
   * Returns the distance from one item to the next, in array elements ({@code
   * MPI_Type_get_extent}).
   */
  public int Extent() {
    return elements(layout().extent());
  }

  /** Returns the array elements in one item, without gaps ({@code MPI_Type_size}). */
  public int Size() {
    return elements(layout().size());
  }

  /**
   * Returns the lower bound, where an item starts, in array elements ({@code MPI_Type_get_extent}).
   */
  public int Lb() {
    return elements(layout().lowerBound());
  }

  /**
   * Returns the upper bound, where an item ends, in array elements ({@code MPI_Type_ub} of MPI 1).
   */
  public int Ub() {
    return Lb() + Extent();
  }

  /** Does nothing, since a new datatype is ready for use ({@code MPI_Type_commit}). */
  public void Commit() {}

  /** Does nothing, since the garbage collector frees a datatype ({@code MPI_Type_free}). */
  public void free() {}

  int elements(long bytes) {
    return Math.toIntExact(bytes / unit.packedBytes());
  }

  TypeMap layout() {
    return DatatypeState.layoutOf(state);
  }

  Element unit() {
    return unit;
  }

  boolean holdsPairs() {
    return kind == Kind.PAIRS;
  }

  boolean holdsObjects() {
    return kind == Kind.OBJECTS;
  }

  /** A type that a rank does not use may be null. */
  static boolean areObjects(@Nullable Datatype type) {
    return type != null && type.holdsObjects();
  }

  static DatatypeState typeOf(@Nullable Datatype type) {
    return type == null ? DatatypeState.NULL : type.state;
  }

  /** So many items of objects, the first of them some items after an offset. */
  ObjectItems objects(Communicator on, @Nullable Object buf, int offset, long skipped, int count) {
    if (!holdsObjects()) {
      throw on.fail(
          ErrorClass.ERR_TYPE, "one side of the call has objects and the other " + elementName());
    }
    return ObjectItems.of(on, buf, offset + skipped * Extent(), count, layout());
  }

  /** Each rank's block of objects. The arrays are checked only by a rank that asks for a block. */
  IntFunction<ObjectItems> blocks(
      Communicator on, @Nullable Object buf, int offset, int[] counts, int[] displs) {
    return rank ->
        objects(
            on,
            buf,
            offset,
            on.entries(displs, on.size(), "the array of displacements")[rank],
            on.entries(counts, on.size(), "the array of counts")[rank]);
  }

  /**
   * The items of a receive that its array has room for: MPJ Express minds only those that arrive.
   */
  static int room(@Nullable Object buf, int offset, int count, @Nullable Datatype type) {
    if (buf == null || type == null || !buf.getClass().isArray() || count <= 0 || offset < 0) {
      return count;
    }
    TypeMap layout = type.layout();
    long leftBytes = ((long) Array.getLength(buf) - offset) * type.unit.packedBytes();
    // In an array of a wider primitive, more items fit than it has elements.
    if (layout.fits(0, count, leftBytes)
        || leftBytes < 0
        || layout.extent() <= 0
        || !type.isElementOf(buf)) {
      return count;
    }
    long afterFirst = leftBytes - layout.trueLowerBound() - layout.trueExtent();
    return Math.clamp(Math.floorDiv(afterFirst, layout.extent()) + 1, 0, count);
  }

  private boolean isElementOf(Object array) {
    return holdsObjects()
        ? array instanceof Object[]
        : array.getClass() == unit.newArray(0).getClass();
  }
}
