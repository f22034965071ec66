package io.jfabric.mpi.comm;

import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.TypeMap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A datatype: its layout, whether it is committed or freed, and its attributes. Sizes and bounds
 * are given in elements of the primitive that it was built from, which for a struct or a pair is
 * the byte.
 */
public final class DatatypeState {
  public static final DatatypeState NULL = new DatatypeState("MPI_DATATYPE_NULL", null);
  public static final DatatypeState PACKED = new DatatypeState("MPI_PACKED", Element.BYTE);

  private static final List<DatatypeState> PREDEFINED =
      Arrays.stream(Element.values())
          .map(element -> new DatatypeState("MPI_" + element, element))
          .toList();

  public static final DatatypeState INT = of(Element.INT);
  public static final DatatypeState LONG = of(Element.LONG);

  private final Element unit;
  private final @Nullable String predefinedName;
  private @Nullable Object handle;
  private @Nullable Annotations annotations;
  private @Nullable TypeMap layout;
  private @Nullable TypeMap committed;

  /** What a freed type was, for the operators' functions that are still given it. */
  private @Nullable TypeMap freed;

  private final AtomicInteger runningFunctions = new AtomicInteger();

  /** A predefined type; the null one if there is no element. */
  private DatatypeState(String name, @Nullable Element element) {
    predefinedName = name;
    unit = element == null || element.isPair() ? Element.BYTE : element.primitive();
    layout = element == null ? null : TypeMap.of(element);
    committed = layout;
  }

  private DatatypeState(Element unit, TypeMap layout) {
    this.unit = unit;
    this.layout = layout;
    predefinedName = null;
  }

  /** The predefined type of an element, which all ranks in the JVM share. */
  public static DatatypeState of(Element element) {
    return PREDEFINED.get(element.ordinal());
  }

  /** The object by which the API knows this type. */
  public Object handle() {
    return requireNonNull(handle);
  }

  public void setHandle(Object handle) {
    this.handle = handle;
  }

  /** So many items end to end. */
  public static DatatypeState createContiguous(int count, DatatypeState oldType) {
    return derive(
        oldType, List.of(new TypeMap.Block(0, checkedCount(count), layoutOf(oldType))), 1, 0);
  }

  /** Blocks of one length at a stride that counts items. */
  public static DatatypeState createVector(
      int count, int blockLength, int stride, DatatypeState oldType) {
    return strided(count, blockLength, stride * layoutOf(oldType).extent(), oldType);
  }

  /** Blocks of one length at a stride that counts bytes. */
  public static DatatypeState createHVector(
      int count, int blockLength, int stride, DatatypeState oldType) {
    return strided(count, blockLength, stride, oldType);
  }

  /** Blocks at displacements that count items. */
  public static DatatypeState createIndexed(
      int[] blockLengths, int[] displacements, DatatypeState oldType) {
    return derive(
        oldType,
        blocks(blockLengths, displacements, layoutOf(oldType).extent(), _ -> oldType),
        1,
        0);
  }

  /** Blocks at displacements that count bytes. */
  public static DatatypeState createHIndexed(
      int[] blockLengths, int[] displacements, DatatypeState oldType) {
    layoutOf(oldType);
    return derive(oldType, blocks(blockLengths, displacements, 1, _ -> oldType), 1, 0);
  }

  /** Blocks with a type each, at displacements that count bytes. */
  public static DatatypeState createStruct(
      int[] blockLengths, int[] displacements, DatatypeState @Nullable [] blockTypes) {
    DatatypeState[] types = Errors.required(blockTypes, "types");
    checkCovers(types.length, blockLengths, "types");
    return derive(null, blocks(blockLengths, displacements, 1, block -> types[block]), 1, 0);
  }

  /** The same data with a lower bound and an extent of so many bytes. */
  public static DatatypeState createResized(DatatypeState oldType, int lb, int extent) {
    TypeMap resized = layoutOf(oldType).resized(lb, extent);
    return new DatatypeState(oldType.unit, resized);
  }

  public int getLb() {
    return inUnits(layoutOf(this).lowerBound());
  }

  public int getExtent() {
    return inUnits(layoutOf(this).extent());
  }

  public int getTrueLb() {
    return inUnits(layoutOf(this).trueLowerBound());
  }

  public int getTrueExtent() {
    return inUnits(layoutOf(this).trueExtent());
  }

  /** The data in one item, without gaps. */
  public int getSize() {
    return inUnits(layoutOf(this).size());
  }

  /** Makes the type fit for communication. */
  public void commit() {
    layoutOf(this);
    committed = layout;
  }

  public boolean isNull() {
    return layout == null;
  }

  public void free() {
    if (layout == null) {
      return;
    }
    if (predefinedName != null) {
      throw Errors.raise(
          ErrorClass.ERR_TYPE, predefinedName + " is predefined and cannot be freed");
    }
    freed = layout;
    layout = null;
    committed = null;
  }

  /** A type with the same layout and attributes, committed if this is. */
  public DatatypeState dup() {
    DatatypeState copy = new DatatypeState(unit, layoutOf(this));
    copy.committed = committedLayout();
    copy.annotations = annotations().copy();
    return copy;
  }

  public static TypeMap layoutOf(@Nullable DatatypeState type) {
    TypeMap layout = type == null ? null : type.orInFunction(type.layout);
    if (layout == null) {
      throw Errors.raise(ErrorClass.ERR_TYPE, "the datatype is null or has been freed");
    }
    return layout;
  }

  public @Nullable TypeMap committedLayout() {
    return orInFunction(committed);
  }

  private @Nullable TypeMap orInFunction(@Nullable TypeMap live) {
    return live != null || runningFunctions.get() == 0 ? live : freed;
  }

  /** Calls an operator's function, in which this type works even if it has been freed. */
  public void apply(OpState.Function function, ByteBuffer in, ByteBuffer inOut, int count) {
    runningFunctions.incrementAndGet();
    try {
      function.call(in, inOut, count, this);
    } finally {
      runningFunctions.decrementAndGet();
    }
  }

  /** The primitive in which sizes are given, and operands are passed. */
  public Element unit() {
    return unit;
  }

  public synchronized Annotations annotations() {
    if (predefinedName != null) {
      return LocalRank.current().annotationsOf(this, predefinedName);
    }
    if (annotations == null) {
      annotations = new Annotations(Keyvals.Kind.DATATYPE, "");
    }
    return annotations;
  }

  /** Bytes as the elements that sizes and extents count. */
  public int inUnits(long bytes) {
    long units = bytes / unit.packedBytes();
    return units == (int) units ? (int) units : Constants.UNDEFINED;
  }

  private static DatatypeState strided(
      int count, int blockLength, long strideBytes, DatatypeState old) {
    TypeMap.Block block = new TypeMap.Block(0, checkedLength(blockLength), layoutOf(old));
    return derive(old, List.of(block), checkedCount(count), strideBytes);
  }

  private static List<TypeMap.Block> blocks(
      int[] lengths, int[] displacements, long unitBytes, IntFunction<DatatypeState> types) {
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
  private static DatatypeState derive(
      @Nullable DatatypeState old, List<TypeMap.Block> blocks, int repeat, long stride) {
    try {
      return new DatatypeState(
          old == null ? Element.BYTE : old.unit, TypeMap.of(blocks, repeat, stride, old == null));
    } catch (ArithmeticException e) {
      throw Errors.raise(ErrorClass.ERR_ARG, "the datatype would span more than 2^63 bytes");
    }
  }

  private static void checkCovers(int length, int[] blockLengths, String name) {
    if (length < Errors.required(blockLengths, "blockLengths").length) {
      throw Errors.raise(
          ErrorClass.ERR_ARG,
          "there are " + blockLengths.length + " block lengths but only " + length + " " + name);
    }
  }

  private static int checkedCount(int count) {
    if (count < 0) {
      throw Errors.raise(ErrorClass.ERR_COUNT, "the count is " + count + " but must be 0 or more");
    }
    return count;
  }

  private static int checkedLength(int length) {
    if (length < 0) {
      throw Errors.raise(
          ErrorClass.ERR_ARG, "a block length is " + length + " but must be 0 or more");
    }
    return length;
  }
}
