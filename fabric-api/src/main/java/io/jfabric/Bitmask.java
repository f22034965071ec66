package io.jfabric;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A fixed number of bits, all clear at first. Not thread-safe. */
public final class Bitmask {
  private final int size;
  // The bits from size upward are always zero.
  private final long[] words;

  private Bitmask(int size) {
    if (size < 0) {
      throw new IllegalArgumentException("a bitmask's size must be 0 or more, not " + size);
    }
    this.size = size;
    this.words = new long[Math.ceilDiv(size, Long.SIZE)];
  }

  /** A mask of {@code size} clear bits. */
  public static Bitmask ofSize(int size) {
    return new Bitmask(size);
  }

  /**
   * Reads what {@link #toBytes()} gave. Padding bits in the last byte are ignored.
   *
   * @throws IllegalArgumentException unless there are exactly as many bytes as the size needs
   */
  public static Bitmask fromBytes(int size, byte[] bytes) {
    int neededBytes = Math.ceilDiv(size, Byte.SIZE);
    if (size >= 0 && bytes.length != neededBytes) {
      throw new IllegalArgumentException(
          "a bitmask of " + size + " bits takes " + neededBytes + " bytes, not " + bytes.length);
    }
    Bitmask mask = new Bitmask(size);
    for (int i = 0; i < bytes.length; i++) {
      mask.words[i / Long.BYTES] |= (bytes[i] & 0xFFL) << (i % Long.BYTES * Byte.SIZE);
    }
    mask.clearPadding();
    return mask;
  }

  /** The number of bits. */
  public int size() {
    return size;
  }

  /** The length of {@link #toBytes()}: the size divided by 8, rounded up. */
  public int byteSize() {
    return Math.ceilDiv(size, Byte.SIZE);
  }

  /** Sets one bit. */
  public void set(int index) {
    words[wordOf(index)] |= 1L << index;
  }

  /** Clears one bit. */
  public void unset(int index) {
    words[wordOf(index)] &= ~(1L << index);
  }

  /** Whether a bit is set. */
  public boolean test(int index) {
    return (words[wordOf(index)] & (1L << index)) != 0;
  }

  /** Sets every bit. */
  public void setAll() {
    Arrays.fill(words, -1L);
    clearPadding();
  }

  /** The index of the lowest set bit, or -1 if none is set. */
  public int lowestSetBit() {
    for (int i = 0; i < words.length; i++) {
      if (words[i] != 0) {
        return i * Long.SIZE + Long.numberOfTrailingZeros(words[i]);
      }
    }
    return -1;
  }

  /** The number of set bits. */
  public int count() {
    int count = 0;
    for (long word : words) {
      count += Long.bitCount(word);
    }
    return count;
  }

  /**
   * Clears the bits that are clear in the other mask.
   *
   * @throws IllegalArgumentException if the sizes differ
   */
  public void and(Bitmask other) {
    if (other.size != size) {
      throw new IllegalArgumentException(
          "cannot combine a bitmask of "
              + size
              + " bits with one of "
              + other.size
              + ": the sizes must be equal");
    }
    for (int i = 0; i < words.length; i++) {
      words[i] &= other.words[i];
    }
  }

  /** An independent mask with the same bits. */
  public Bitmask copy() {
    Bitmask copy = new Bitmask(size);
    System.arraycopy(words, 0, copy.words, 0, words.length);
    return copy;
  }

  /** The bits in a new array: bit {@code i} is bit {@code i % 8} of byte {@code i / 8}. */
  public byte[] toBytes() {
    byte[] bytes = new byte[byteSize()];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (words[i / Long.BYTES] >>> (i % Long.BYTES * Byte.SIZE));
    }
    return bytes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bitmask that && size == that.size && Arrays.equals(words, that.words);
  }

  @Override
  public int hashCode() {
    return 31 * size + Arrays.hashCode(words);
  }

  @Override
  public String toString() {
    return BitSet.valueOf(words) + " of " + size;
  }

  private int wordOf(int index) {
    if (index < 0 || index >= size) {
      throw new IndexOutOfBoundsException(
          "bit "
              + index
              + " is outside a bitmask of "
              + size
              + " bits: an index is at least 0 and less than the size");
    }
    return index / Long.SIZE;
  }

  private void clearPadding() {
    if (size % Long.SIZE != 0) {
      words[words.length - 1] &= (1L << size) - 1;
    }
  }
}
