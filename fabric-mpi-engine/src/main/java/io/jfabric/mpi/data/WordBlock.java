package io.jfabric.mpi.data;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * Moves the words that an {@link IndexList} names, through an array that meets the packed bytes in
 * one copy. No loop is fast on every kind of buffer, so each kind has its own. Not thread-safe.
 */
final class WordBlock {
  private final BlockArrays arrays;

  WordBlock(BlockArrays arrays) {
    this.arrays = arrays;
  }

  /** Whether the buffer has words of this list's size at that offset. */
  static boolean takes(View buffer, long offset, IndexList list) {
    if (buffer.isBytes()) {
      return true;
    }
    Object array = buffer.heapBase();
    int wordBytes = 1 << list.shift;
    return array != null
        && wordBytes > 1
        && Element.ofArray(array).packedBytes() == wordBytes
        && (buffer.arrayOffset(offset) & (wordBytes - 1)) == 0;
  }

  /** Packs or unpacks so many bytes of the items from {@code base} on. */
  void copy(
      View buffer,
      long base,
      IndexList list,
      MemorySegment packed,
      long at,
      long bytes,
      boolean packs) {
    int shift = list.shift;
    int blockWords = (int) Math.min(IndexList.BLOCK_WORDS, bytes >> shift);
    View block = arrays.of(primitiveFor(buffer, list), blockWords);
    long end = at + bytes;
    long position = at;
    long offset = base;
    int first = 0;
    while ((end - position) >> shift > 0) {
      int words =
          (int)
              Math.min(
                  Math.min(blockWords, list.indices.length - first), (end - position) >> shift);
      if (!packs) {
        block.write(0, packed, position, words << shift);
      }
      move(buffer, offset, list, first, block.source(), words, packs);
      if (packs) {
        block.read(0, packed, position, words << shift);
      }
      position += words << shift;
      first += words;
      if (first == list.indices.length) {
        first = 0;
        offset += list.spanBytes;
      }
    }
    if (position < end) {
      // A short message has ended inside a word.
      buffer.write(
          offset + ((long) list.indices[first] << shift), packed, position, end - position);
    }
  }

  private static Element primitiveFor(View buffer, IndexList list) {
    if (!buffer.isBytes()) {
      return Element.ofArray(requireNonNull(buffer.heapBase()));
    }
    return list.shift == 3 ? Element.LONG : list.shift == 2 ? Element.INT : Element.BYTE;
  }

  /** Gathers or scatters so many words, from entry {@code first} on, of the items at an offset. */
  private static void move(
      View buffer,
      long offset,
      IndexList list,
      int first,
      Object block,
      int words,
      boolean gathers) {
    int[] indices = list.indices;
    if (list.shift == 0 && buffer.heapBase() instanceof byte[] items) {
      move(items, (int) buffer.arrayOffset(offset), indices, first, (byte[]) block, words, gathers);
      return;
    }
    if (buffer.isBytes()) {
      ByteBuffer items = buffer.bytes();
      int base = (int) (buffer.origin() + offset);
      switch (list.shift) {
        case 3 -> move(items, base, indices, first, (long[]) block, words, gathers);
        case 2 -> move(items, base, indices, first, (int[]) block, words, gathers);
        default -> move(items, base, indices, first, (byte[]) block, words, gathers);
      }
      return;
    }
    Object array = requireNonNull(buffer.heapBase());
    int base = (int) (buffer.arrayOffset(offset) >> list.shift);
    if (array instanceof double[] items) {
      move(items, base, indices, first, (double[]) block, words, gathers);
    } else if (array instanceof float[] items) {
      move(items, base, indices, first, (float[]) block, words, gathers);
    } else if (array instanceof long[] items) {
      move(items, base, indices, first, (long[]) block, words, gathers);
    } else {
      move((int[]) array, base, indices, first, (int[]) block, words, gathers);
    }
  }

  private static void move(
      double[] items,
      int base,
      int[] indices,
      int first,
      double[] block,
      int words,
      boolean gathers) {
    if (gathers) {
      for (int i = 0; i < words; i++) {
        block[i] = items[base + indices[first + i]];
      }
    } else {
      for (int i = 0; i < words; i++) {
        items[base + indices[first + i]] = block[i];
      }
    }
  }

  private static void move(
      float[] items,
      int base,
      int[] indices,
      int first,
      float[] block,
      int words,
      boolean gathers) {
    if (gathers) {
      for (int i = 0; i < words; i++) {
        block[i] = items[base + indices[first + i]];
      }
    } else {
      for (int i = 0; i < words; i++) {
        items[base + indices[first + i]] = block[i];
      }
    }
  }

  private static void move(
      long[] items, int base, int[] indices, int first, long[] block, int words, boolean gathers) {
    if (gathers) {
      for (int i = 0; i < words; i++) {
        block[i] = items[base + indices[first + i]];
      }
    } else {
      for (int i = 0; i < words; i++) {
        items[base + indices[first + i]] = block[i];
      }
    }
  }

  private static void move(
      int[] items, int base, int[] indices, int first, int[] block, int words, boolean gathers) {
    if (gathers) {
      for (int i = 0; i < words; i++) {
        block[i] = items[base + indices[first + i]];
      }
    } else {
      for (int i = 0; i < words; i++) {
        items[base + indices[first + i]] = block[i];
      }
    }
  }

  private static void move(
      byte[] items, int base, int[] indices, int first, byte[] block, int words, boolean gathers) {
    if (gathers) {
      for (int i = 0; i < words; i++) {
        block[i] = items[base + indices[first + i]];
      }
    } else {
      for (int i = 0; i < words; i++) {
        items[base + indices[first + i]] = block[i];
      }
    }
  }

  private static void move(
      ByteBuffer items,
      int base,
      int[] indices,
      int first,
      long[] block,
      int words,
      boolean gathers) {
    if (gathers) {
      for (int i = 0; i < words; i++) {
        block[i] = items.getLong(base + indices[first + i] * Long.BYTES);
      }
    } else {
      for (int i = 0; i < words; i++) {
        items.putLong(base + indices[first + i] * Long.BYTES, block[i]);
      }
    }
  }

  private static void move(
      ByteBuffer items,
      int base,
      int[] indices,
      int first,
      int[] block,
      int words,
      boolean gathers) {
    if (gathers) {
      for (int i = 0; i < words; i++) {
        block[i] = items.getInt(base + indices[first + i] * Integer.BYTES);
      }
    } else {
      for (int i = 0; i < words; i++) {
        items.putInt(base + indices[first + i] * Integer.BYTES, block[i]);
      }
    }
  }

  private static void move(
      ByteBuffer items,
      int base,
      int[] indices,
      int first,
      byte[] block,
      int words,
      boolean gathers) {
    if (gathers) {
      for (int i = 0; i < words; i++) {
        block[i] = items.get(base + indices[first + i]);
      }
    } else {
      for (int i = 0; i < words; i++) {
        items.put(base + indices[first + i], block[i]);
      }
    }
  }
}
