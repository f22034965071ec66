package io.jfabric.mpi.data;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a datatype: a list of blocks of other layouts, repeated at a stride. All figures
 * are in bytes. Immutable.
 */
public final class TypeMap {
  /** Takes the runs of adjacent bytes in a layout, in packing order. */
  public interface RunVisitor {
    /** Returns whether to go on. */
    boolean visit(long offset, long length);

    /** Takes so many runs of one length, each a stride after the last. */
    default boolean visit(long offset, long length, long runs, long stride) {
      for (long run = 0; run < runs; run++) {
        if (!visit(offset + run * stride, length)) {
          return false;
        }
      }
      return true;
    }
  }

  /** Consecutive items of one layout. */
  public record Block(long displacement, long count, TypeMap type) {
    private boolean isRun() {
      return type.size > 0 && type.isSolid(count);
    }

    private long runOffset() {
      return displacement + type.trueLowerBound;
    }
  }

  private record Bounds(long lower, long upper) {
    static final Bounds EMPTY = new Bounds(0, 0);

    /** What so many copies cover, the first at the displacement and the others a step apart. */
    Bounds repeated(long displacement, long count, long step) {
      long reach = Math.multiplyExact(count - 1, step);
      return new Bounds(
          Math.addExact(lower + displacement, Math.min(0, reach)),
          Math.addExact(upper + displacement, Math.max(0, reach)));
    }

    Bounds union(@Nullable Bounds other) {
      return other == null
          ? this
          : new Bounds(Math.min(lower, other.lower), Math.max(upper, other.upper));
    }
  }

  private static final Block[] NO_BLOCKS = {};

  public static final TypeMap BYTE = of(Element.BYTE);

  private final Block[] blocks;
  private final long repeat;
  private final long stride;
  private final long size;
  private final long basicCount;
  private final long lowerBound;
  private final long extent;
  private final long trueLowerBound;
  private final long trueExtent;
  private final int alignment;
  private final boolean resized;
  private final boolean solid;
  private final boolean struct;
  private final @Nullable Element element;
  private final @Nullable Element primitive;

  /** The runs of one item; some may adjoin. */
  private final long runs;

  // Made at their first use. Threads may race, since all that these hold is final.
  private @Nullable TypeMap turn;
  private @Nullable IndexList listOfOne;
  private @Nullable IndexList listOfSeveral;

  private TypeMap(Element basic) {
    blocks = NO_BLOCKS;
    repeat = basicCount = runs = 1;
    stride = lowerBound = trueLowerBound = 0;
    size = extent = trueExtent = basic.packedBytes();
    alignment = basic.primitive().packedBytes();
    resized = false;
    struct = false;
    solid = true;
    element = basic;
    primitive = basic.primitive();
  }

  private TypeMap(
      Block[] blocks,
      long repeat,
      long stride,
      @Nullable Bounds forced,
      @Nullable Element named,
      boolean isStruct) {
    struct = isStruct || Arrays.stream(blocks).anyMatch(block -> block.type.struct);
    this.blocks = blocks;
    this.repeat = repeat;
    this.stride = stride;
    long bytes = 0;
    long basics = 0;
    long turnRuns = 0;
    int widest = 1;
    boolean gapless = true;
    Bounds data = null;
    Bounds natural = null;
    Bounds marked = null;
    Set<@Nullable Element> elements = new HashSet<>();
    Set<@Nullable Element> primitives = new HashSet<>();
    for (Block block : blocks) {
      TypeMap type = block.type;
      Bounds covered = type.bounds().repeated(block.displacement, block.count, type.extent);
      if (type.resized) {
        marked = covered.union(marked);
      }
      if (type.size > 0) {
        Bounds filled = type.trueBounds().repeated(block.displacement, block.count, type.extent);
        gapless &= type.isSolid(block.count) && (data == null || data.upper == filled.lower);
        data = filled.union(data);
        natural = covered.union(natural);
        bytes = Math.addExact(bytes, Math.multiplyExact(block.count, type.size));
        basics += block.count * type.basicCount;
        turnRuns += block.isRun() ? 1 : block.count * type.runs;
        widest = Math.max(widest, type.alignment);
        elements.add(type.element);
        primitives.add(type.primitive);
      }
    }
    size = Math.multiplyExact(bytes, repeat);
    basicCount = basics * repeat;
    alignment = widest;
    solid = gapless && (repeat == 1 || stride == bytes || bytes == 0);
    runs = solid ? 1 : turnRuns * repeat;
    element = named != null ? named : theOnly(elements);
    primitive = theOnly(primitives);
    resized = forced != null || marked != null;
    Bounds whole = forced != null ? forced : repeated(marked != null ? marked : natural);
    long span = Math.subtractExact(whole.upper, whole.lower);
    lowerBound = whole.lower;
    extent = resized ? span : Math.ceilDiv(span, alignment) * alignment;
    Bounds filled = repeated(data);
    trueLowerBound = filled.lower;
    trueExtent = filled.upper - filled.lower;
  }

  /** The layout of a predefined type. Pairs are padded as C pads them. */
  public static TypeMap of(Element element) {
    if (!element.isPair()) {
      return new TypeMap(element);
    }
    Element value = element.primitive();
    Block[] fields = {
      new Block(0, 1, of(value)),
      new Block(Math.max(value.packedBytes(), Integer.BYTES), 1, of(Element.INT))
    };
    return new TypeMap(fields, 1, 0, null, element, true);
  }

  /**
   * The blocks, so many times over at a stride.
   *
   * @throws ArithmeticException if a size does not fit a {@code long}
   */
  public static TypeMap of(List<Block> blocks, long repeat, long stride, boolean isStruct) {
    Block[] used = blocks.stream().filter(block -> block.count > 0).toArray(Block[]::new);
    return repeat == 0
        ? new TypeMap(NO_BLOCKS, 1, 0, null, null, false)
        : new TypeMap(used, repeat, stride, null, null, isStruct);
  }

  /** The same data within other bounds. */
  public TypeMap resized(long newLowerBound, long newExtent) {
    Bounds bounds = new Bounds(newLowerBound, newLowerBound + newExtent);
    return new TypeMap(new Block[] {new Block(0, 1, this)}, 1, 0, bounds, null, false);
  }

  public long size() {
    return size;
  }

  public long lowerBound() {
    return lowerBound;
  }

  public long extent() {
    return extent;
  }

  public long trueLowerBound() {
    return trueLowerBound;
  }

  public long trueExtent() {
    return trueExtent;
  }

  /** The one predefined type that this is made of, or null for a mixture or nothing. */
  public @Nullable Element element() {
    return element;
  }

  /** The one Java primitive that this is made of, or null for a mixture or nothing. */
  public @Nullable Element primitive() {
    return primitive;
  }

  /** Whether an array of a primitive can hold this. Structs and pairs also live in bytes. */
  public boolean suits(Element held) {
    return held == primitive || (struct && held == Element.BYTE);
  }

  /** Whether so many items are one run of bytes, from the true lower bound on. */
  public boolean isSolid(long count) {
    return solid && (extent == size || count <= 1);
  }

  /** Whether every byte of so many items, the first at the base, lies from 0 up to the limit. */
  public boolean fits(long base, long count, long limit) {
    if (count == 0 || size == 0) {
      return true;
    }
    long reach = (count - 1) * extent;
    if (Math.multiplyHigh(count - 1, extent) != reach >> 63) {
      return false;
    }
    long first = base + trueLowerBound;
    return first >= 0 && reach >= -first && Math.max(0, reach) <= limit - first - trueExtent;
  }

  long runs() {
    return runs;
  }

  Block[] blocks() {
    return blocks;
  }

  long repeat() {
    return repeat;
  }

  /** The blocks once, with the stride as their extent, so that an item is {@link #repeat} of it. */
  TypeMap turn() {
    TypeMap known = turn;
    if (known == null) {
      known = new TypeMap(blocks, 1, 0, new Bounds(0, stride), null, struct);
      turn = known;
    }
    return known;
  }

  /** For packing so many items, if they are {@linkplain IndexList#isSmall small}. */
  IndexList indexList(long count) {
    IndexList known = count == 1 ? listOfOne : listOfSeveral;
    if (known == null) {
      known = IndexList.of(this, count > 1);
      if (count == 1) {
        listOfOne = known;
      } else {
        listOfSeveral = known;
      }
    }
    return known;
  }

  /** Visits the runs of so many items. Returns false if the visitor stopped. */
  public boolean walk(long base, long count, RunVisitor visitor) {
    if (count == 0 || size == 0) {
      return true;
    }
    if (isSolid(count)) {
      return visitor.visit(base + trueLowerBound, count * size);
    }
    if (solid) {
      return visitor.visit(base + trueLowerBound, size, count, extent);
    }
    for (long item = 0; item < count; item++) {
      if (!walkBlocks(base + item * extent, visitor)) {
        return false;
      }
    }
    return true;
  }

  private boolean walkBlocks(long start, RunVisitor visitor) {
    if (blocks.length == 1 && blocks[0].isRun()) {
      return visitor.visit(start + blocks[0].runOffset(), size / repeat, repeat, stride);
    }
    for (long turn = 0; turn < repeat; turn++) {
      long at = start + turn * stride;
      for (Block block : blocks) {
        TypeMap type = block.type;
        if (!(block.isRun()
            ? visitor.visit(at + block.runOffset(), block.count * type.size)
            : type.walk(at + block.displacement, block.count, visitor))) {
          return false;
        }
      }
    }
    return true;
  }

  /** Visits the primitives of so many items in packing order, each with how often it repeats. */
  public void walkPrimitives(long count, ObjLongConsumer<Element> visitor) {
    if (primitive != null) {
      visitor.accept(primitive, count * size / primitive.packedBytes());
      return;
    }
    for (long turn = 0; turn < count * repeat && size > 0; turn++) {
      for (Block block : blocks) {
        block.type.walkPrimitives(block.count, visitor);
      }
    }
  }

  /** The basic elements in so many packed bytes, or -1 if they end inside one. */
  public long elementsIn(long bytes) {
    if (size == 0) {
      return 0;
    }
    long turnBytes = size / repeat;
    long elements = bytes / turnBytes * (basicCount / repeat);
    long rest = bytes % turnBytes;
    for (Block block : blocks) {
      long taken = Math.min(rest, block.count * block.type.size);
      long inBlock = block.type.elementsIn(taken);
      if (inBlock < 0) {
        return -1;
      }
      elements += inBlock;
      rest -= taken;
    }
    return rest == 0 ? elements : -1;
  }

  /** The packed bytes of so many basic elements. */
  public long bytesOf(long elements) {
    if (size == 0) {
      return 0;
    }
    long turnElements = basicCount / repeat;
    long bytes = elements / turnElements * (size / repeat);
    long rest = elements % turnElements;
    for (Block block : blocks) {
      long taken = Math.min(rest, block.count * block.type.basicCount);
      bytes += block.type.bytesOf(taken);
      rest -= taken;
    }
    return bytes;
  }

  private Bounds bounds() {
    return new Bounds(lowerBound, lowerBound + extent);
  }

  private Bounds trueBounds() {
    return new Bounds(trueLowerBound, trueLowerBound + trueExtent);
  }

  private Bounds repeated(@Nullable Bounds once) {
    return once == null ? Bounds.EMPTY : once.repeated(0, repeat, stride);
  }

  private static @Nullable Element theOnly(Set<@Nullable Element> found) {
    return found.size() == 1 ? found.iterator().next() : null;
  }
}
