package io.jfabric.mpi.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/** An application's array, NIO buffer or segment as bytes from its start. Immutable. */
public final class View {
  private static final Thread STRANGER =
      Thread.ofVirtual().inheritInheritableThreadLocals(false).unstarted(() -> {});

  private static final int MAX_BUFFER_BYTES = Integer.MAX_VALUE - 8;

  /** What stands for a null buffer. */
  public static final View EMPTY = new View(MemorySegment.NULL, MemorySegment.NULL, null);

  private final Object source;
  private final MemorySegment segment;
  private final @Nullable Element arrayElement;
  private final @Nullable Object heapBase;
  private final long byteSize;

  /**
   * The bytes before the start that {@link #read} and {@link #write} reach, at negative offsets.
   */
  private final long origin;

  private final boolean transferable;
  private final boolean readOnly;
  private final boolean hidesArray;
  private volatile @Nullable ByteBuffer bytes;

  private View(Object source, MemorySegment segment, @Nullable Element arrayElement) {
    this.source = source;
    origin = 0;
    this.segment = segment;
    this.arrayElement = arrayElement;
    readOnly = segment.isReadOnly();
    hidesArray = readOnly && !segment.isNative();
    if (source instanceof boolean[] flags) {
      heapBase = flags;
      byteSize = flags.length;
      transferable = false;
    } else {
      heapBase = segment.heapBase().orElse(null);
      byteSize = segment.byteSize();
      transferable = segment.isAccessibleBy(STRANGER);
    }
  }

  private View(View like, MemorySegment segment, long origin, long byteSize) {
    source = like.source;
    this.segment = segment;
    arrayElement = like.arrayElement;
    heapBase = like.heapBase;
    this.byteSize = byteSize;
    this.origin = origin;
    transferable = like.transferable && origin == 0;
    readOnly = like.readOnly;
    hidesArray = like.hidesArray;
  }

  /** The view of a buffer, or null if the object is none. */
  @SuppressWarnings("IfChainToSwitch")
  public static @Nullable View of(Object buffer) {
    // A switch over types would spin classes at its first use, which is in every job's first call.
    if (buffer instanceof double[] array) {
      return new View(array, MemorySegment.ofArray(array), Element.DOUBLE);
    } else if (buffer instanceof int[] array) {
      return new View(array, MemorySegment.ofArray(array), Element.INT);
    } else if (buffer instanceof byte[] array) {
      return new View(array, MemorySegment.ofArray(array), Element.BYTE);
    } else if (buffer instanceof long[] array) {
      return new View(array, MemorySegment.ofArray(array), Element.LONG);
    } else if (buffer instanceof float[] array) {
      return new View(array, MemorySegment.ofArray(array), Element.FLOAT);
    } else if (buffer instanceof char[] array) {
      return new View(array, MemorySegment.ofArray(array), Element.CHAR);
    } else if (buffer instanceof short[] array) {
      return new View(array, MemorySegment.ofArray(array), Element.SHORT);
    } else if (buffer instanceof boolean[] array) {
      return new View(array, MemorySegment.NULL, Element.BOOLEAN);
    } else if (buffer instanceof MemorySegment segment) {
      return new View(segment, segment, null);
    }
    return buffer instanceof Buffer nio ? ofBuffer(nio) : null;
  }

  private static @Nullable View ofBuffer(Buffer buffer) {
    MemorySegment whole;
    try {
      whole = MemorySegment.ofBuffer(buffer.duplicate().clear());
    } catch (IllegalArgumentException | UnsupportedOperationException noMemoryBehindIt) {
      return null;
    }
    boolean untyped = buffer.isDirect() || buffer instanceof ByteBuffer;
    return new View(buffer, whole, untyped ? null : elementOf(buffer));
  }

  @SuppressWarnings("IfChainToSwitch")
  private static Element elementOf(Buffer buffer) {
    if (buffer instanceof DoubleBuffer) {
      return Element.DOUBLE;
    } else if (buffer instanceof IntBuffer) {
      return Element.INT;
    } else if (buffer instanceof LongBuffer) {
      return Element.LONG;
    } else if (buffer instanceof FloatBuffer) {
      return Element.FLOAT;
    } else if (buffer instanceof CharBuffer) {
      return Element.CHAR;
    }
    return buffer instanceof ShortBuffer ? Element.SHORT : Element.BYTE;
  }

  /** The bytes from an offset on; none if that is beyond the end. */
  public View from(long offset) {
    long skipped = Math.min(offset, byteSize);
    return source instanceof boolean[]
        ? new View(this, segment, origin + skipped, byteSize - skipped)
        : new View(this, segment.asSlice(skipped), 0, byteSize - skipped);
  }

  /** This, with the memory before it in reach, if it is a slice of a known buffer; else null. */
  public @Nullable View withParent() {
    if (source instanceof MemorySegment || source instanceof boolean[]) {
      return null;
    }
    View array = heapBase == null ? null : of(heapBase);
    MemorySegment parent = array != null ? array.segment : DirectBuffers.parentOf(segment);
    return parent == null
        ? null
        : new View(this, parent, segment.address() - parent.address(), byteSize);
  }

  /** Whether the buffer has every byte of so many items, the first of them at a byte offset. */
  public boolean holds(long base, long count, TypeMap type) {
    return type.fits(origin + base, count, origin + byteSize);
  }

  Object source() {
    return source;
  }

  /** The array behind the buffer; null if there is none, or it is read-only. */
  @Nullable Object heapBase() {
    return heapBase;
  }

  long origin() {
    return origin;
  }

  /** How many bytes into {@link #heapBase} an offset is. */
  long arrayOffset(long offset) {
    return segment.address() + origin + offset;
  }

  /** Whether it has {@link #bytes}. */
  boolean isBytes() {
    return (heapBase == null ? segment.isNative() : heapBase instanceof byte[])
        && segment.byteSize() <= MAX_BUFFER_BYTES;
  }

  /** The segment as a buffer, whose accesses cost less than its own until they are optimised. */
  ByteBuffer bytes() {
    ByteBuffer known = bytes;
    if (known == null) {
      known = segment.asByteBuffer().order(ByteOrder.nativeOrder());
      bytes = known;
    }
    return known;
  }

  /** The bytes; none for a {@code boolean[]}, which no segment can cover. */
  public MemorySegment segment() {
    return segment;
  }

  public long byteSize() {
    return byteSize;
  }

  /** The primitive that an array holds; null for memory that may hold any. */
  public @Nullable Element arrayElement() {
    return arrayElement;
  }

  /** The size of what the buffer's own indices count. */
  public int indexBytes() {
    if (source instanceof Buffer buffer) {
      return elementOf(buffer).packedBytes();
    }
    return arrayElement == null ? 1 : arrayElement.packedBytes();
  }

  /** Whether the fabric can take {@link #segment()} as it is. */
  public boolean isTransferable() {
    return transferable;
  }

  public boolean isReadOnly() {
    return readOnly;
  }

  /** Whether the calling thread may touch the bytes now. */
  public boolean isAccessible() {
    return heapBase != null
        || (segment.scope().isAlive()
            && (transferable || segment.isAccessibleBy(Thread.currentThread())));
  }

  /** Whether the two have bytes in common. */
  public boolean overlaps(View other) {
    return overlaps(-origin, origin + byteSize, other);
  }

  /** Whether some bytes of this are among any that the other can reach. */
  boolean overlaps(long offset, long length, View other) {
    return overlaps(offset, length, other, -other.origin, other.origin + other.byteSize);
  }

  /** Whether some bytes of this are among some of the other's. */
  public boolean overlaps(
      long offset, long length, View other, long otherOffset, long otherLength) {
    if (!sharesMemoryWith(other)) {
      return false;
    }
    long ahead =
        other.segment.address()
            + other.origin
            + otherOffset
            - (segment.address() + origin + offset);
    return ahead < length && -ahead < otherLength;
  }

  // A read-only segment hides its array, which only the slower question of the JDK's looks at.
  private boolean sharesMemoryWith(View other) {
    return (hidesArray || other.hidesArray)
        ? segment.asOverlappingSlice(other.segment).isPresent()
        : heapBase == other.heapBase;
  }

  /** Copies bytes out of the buffer. */
  public void read(long offset, MemorySegment into, long intoOffset, long length) {
    if (source instanceof boolean[] flags) {
      Booleans.read(flags, (int) (origin + offset), into, intoOffset, (int) length);
    } else {
      // As elements: a plain copy of a few bytes becomes very slow once a JVM has used several
      // kinds of segment.
      MemorySegment.copy(segment, JAVA_BYTE, origin + offset, into, JAVA_BYTE, intoOffset, length);
    }
  }

  /** Copies bytes into the buffer. */
  public void write(long offset, MemorySegment from, long fromOffset, long length) {
    if (source instanceof boolean[] flags) {
      Booleans.write(flags, (int) (origin + offset), from, fromOffset, (int) length);
    } else {
      MemorySegment.copy(from, JAVA_BYTE, fromOffset, segment, JAVA_BYTE, origin + offset, length);
    }
  }
}
