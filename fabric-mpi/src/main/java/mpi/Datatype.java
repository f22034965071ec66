package mpi;

import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.TypeMap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The layout of items in a buffer. Strides and displacements of the H forms, of structs and of
 * {@link #createResized} count bytes. Sizes and bounds are reported in elements of the primitive
 * that the type was built from, which for a struct or a pair is the byte. Once it is committed,
 * threads may share it until it is freed.
 */
public final class Datatype implements Freeable, Cloneable {
  private final Element unit;
  private final @Nullable String predefinedName;
  private @Nullable Annotations annotations;
  private @Nullable TypeMap layout;
  private @Nullable TypeMap committed;

  /** What a freed type was, for the operators' functions that are still given it. */
  private @Nullable TypeMap freed;

  private final AtomicInteger runningFunctions = new AtomicInteger();

  /** A predefined type; the null one if there is no element. */
  Datatype(String name, @Nullable Element element) {
    predefinedName = name;
    unit = element == null || element.isPair() ? Element.BYTE : element.primitive();
    layout = element == null ? null : TypeMap.of(element);
    committed = layout;
  }

  private Datatype(Element unit, TypeMap layout) {
    this.unit = unit;
    this.layout = layout;
    predefinedName = null;
  }

  /** So many items end to end. */
  public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
    return derive(
        oldType, List.of(new TypeMap.Block(0, checkedCount(count), layoutOf(oldType))), 1, 0);
  }

  /** Blocks of one length at a stride that counts items. */
  public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return strided(count, blockLength, stride * layoutOf(oldType).extent(), oldType);
  }

  /** Blocks of one length at a stride that counts bytes. */
  public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return strided(count, blockLength, stride, oldType);
  }

  /** Blocks at displacements that count items. */
  public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return derive(
        oldType,
        blocks(blockLengths, displacements, layoutOf(oldType).extent(), _ -> oldType),
        1,
        0);
  }

  /** Blocks at displacements that count bytes. */
  public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    layoutOf(oldType);
    return derive(oldType, blocks(blockLengths, displacements, 1, _ -> oldType), 1, 0);
  }

  /** Blocks with a type each, at displacements that count bytes. */
  public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types)
      throws MPIException {
    checkCovers(Errors.required(types, "types").length, blockLengths, "types");
    return derive(null, blocks(blockLengths, displacements, 1, block -> types[block]), 1, 0);
  }

  /** The same data with a lower bound and an extent of so many bytes. */
  public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
    TypeMap resized = layoutOf(oldType).resized(lb, extent);
    return new Datatype(oldType.unit, resized);
  }

  public int getLb() throws MPIException {
    return inUnits(layoutOf(this).lowerBound());
  }

  public int getExtent() throws MPIException {
    return inUnits(layoutOf(this).extent());
  }

  public int getTrueLb() throws MPIException {
    return inUnits(layoutOf(this).trueLowerBound());
  }

  public int getTrueExtent() throws MPIException {
    return inUnits(layoutOf(this).trueExtent());
  }

  /** The data in one item, without gaps. */
  public int getSize() throws MPIException {
    return inUnits(layoutOf(this).size());
  }

  /** Makes the type fit for communication. */
  public void commit() throws MPIException {
    layoutOf(this);
    committed = layout;
  }

  public boolean isNull() {
    return layout == null;
  }

  @Override
  public void free() throws MPIException {
    if (layout == null) {
      throw Errors.raise(MPI.ERR_TYPE, "the datatype is null or has been freed");
    }
    if (predefinedName != null) {
      throw Errors.raise(MPI.ERR_TYPE, predefinedName + " is predefined and cannot be freed");
    }
    freed = layout;
    layout = null;
    committed = null;
  }

  /** A type with the same layout and attributes, committed if this is. */
  public Datatype dup() throws MPIException {
    Datatype copy = new Datatype(unit, layoutOf(this));
    copy.committed = committedLayout();
    copy.annotations = annotations().copy();
    return copy;
  }

  /** {@link #dup} with an unchecked exception. */
  @Override
  public Datatype clone() {
    return Errors.unchecked(this::dup);
  }

  public String getName() throws MPIException {
    return annotations().name();
  }

  public void setName(String name) throws MPIException {
    annotations().setName(Errors.required(name, "the name"));
  }

  /** A key for the attributes of datatypes. */
  public static int createKeyval() throws MPIException {
    return LocalRank.current().keyvals.create(Keyvals.Kind.DATATYPE);
  }

  public static void freeKeyval(int keyval) throws MPIException {
    LocalRank.current().keyvals.free(Keyvals.Kind.DATATYPE, keyval);
  }

  public void setAttr(int keyval, @Nullable Object value) throws MPIException {
    annotations().set(Errors.scope(), keyval, value);
  }

  /** The attribute, or null if it is not set. */
  public @Nullable Object getAttr(int keyval) throws MPIException {
    return annotations().get(Errors.scope(), keyval);
  }

  public void deleteAttr(int keyval) throws MPIException {
    annotations().delete(Errors.scope(), keyval);
  }

  static TypeMap layoutOf(@Nullable Datatype type) throws MPIException {
    TypeMap layout = type == null ? null : type.orInFunction(type.layout);
    if (layout == null) {
      throw Errors.raise(MPI.ERR_TYPE, "the datatype is null or has been freed");
    }
    return layout;
  }

  @Nullable TypeMap committedLayout() {
    return orInFunction(committed);
  }

  private @Nullable TypeMap orInFunction(@Nullable TypeMap live) {
    return live != null || runningFunctions.get() == 0 ? live : freed;
  }

  /** Calls an operator's function, in which this type works even if it has been freed. */
  void apply(UserFunction function, ByteBuffer in, ByteBuffer inOut, int count)
      throws MPIException {
    runningFunctions.incrementAndGet();
    try {
      function.call(in, inOut, count, this);
    } finally {
      runningFunctions.decrementAndGet();
    }
  }

  /** An array of this type's primitive that takes at most so many bytes. */
  Object newArray(int bytes) {
    int length = bytes / unit.packedBytes();
    return switch (unit) {
      case CHAR -> new char[length];
      case SHORT -> new short[length];
      case BOOLEAN -> new boolean[length];
      case INT -> new int[length];
      case LONG -> new long[length];
      case FLOAT -> new float[length];
      case DOUBLE -> new double[length];
      default -> new byte[length];
    };
  }

  private synchronized Annotations annotations() throws MPIException {
    if (predefinedName != null) {
      return LocalRank.current().annotationsOf(this, predefinedName);
    }
    if (annotations == null) {
      annotations = new Annotations(Keyvals.Kind.DATATYPE, "");
    }
    return annotations;
  }

  private int inUnits(long bytes) {
    long units = bytes / unit.packedBytes();
    return units == (int) units ? (int) units : MPI.UNDEFINED;
  }

  private static Datatype strided(int count, int blockLength, long strideBytes, Datatype old)
      throws MPIException {
    TypeMap.Block block = new TypeMap.Block(0, checkedLength(blockLength), layoutOf(old));
    return derive(old, List.of(block), checkedCount(count), strideBytes);
  }

  private static List<TypeMap.Block> blocks(
      int[] lengths, int[] displacements, long unitBytes, IntFunction<Datatype> types)
      throws MPIException {
    checkCovers(Errors.required(displacements, "displacements").length, lengths, "displacements");
    List<TypeMap.Block> blocks = new ArrayList<>();
    for (int i = 0; i < lengths.length; i++) {
      blocks.add(
          new TypeMap.Block(
              displacements[i] * unitBytes, checkedLength(lengths[i]), layoutOf(types.apply(i))));
    }
    return blocks;
  }

  /** A struct has no one old type. */
  private static Datatype derive(
      @Nullable Datatype old, List<TypeMap.Block> blocks, int repeat, long stride)
      throws MPIException {
    try {
      return new Datatype(
          old == null ? Element.BYTE : old.unit, TypeMap.of(blocks, repeat, stride, old == null));
    } catch (ArithmeticException e) {
      throw Errors.raise(MPI.ERR_ARG, "the datatype would span more than 2^63 bytes");
    }
  }

  private static void checkCovers(int length, int[] blockLengths, String name) throws MPIException {
    if (length < Errors.required(blockLengths, "blockLengths").length) {
      throw Errors.raise(
          MPI.ERR_ARG,
          "there are " + blockLengths.length + " block lengths but only " + length + " " + name);
    }
  }

  private static int checkedCount(int count) throws MPIException {
    if (count < 0) {
      throw Errors.raise(MPI.ERR_COUNT, "the count is " + count + " but must be 0 or more");
    }
    return count;
  }

  private static int checkedLength(int length) throws MPIException {
    if (length < 0) {
      throw Errors.raise(MPI.ERR_ARG, "a block length is " + length + " but must be 0 or more");
    }
    return length;
  }
}
