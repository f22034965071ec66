package io.jfabric.mpi.data;

import java.lang.foreign.MemorySegment;

/**
 * Copies between items in a buffer and their packed bytes. Short runs pass through a block, which
 * meets the packed bytes in one copy: a {@link WordBlock} for the shortest, else a {@link
 * RunBlock}. Not thread-safe.
 */
public final class Packer implements TypeMap.RunVisitor {
  private static final int BLOCK_BYTES = 4096;
  private static final int MAX_SHORT_RUN_BYTES = 512;

  private final BlockArrays arrays = new BlockArrays();
  private final RunBlock block = new RunBlock(arrays);
  private final WordBlock words = new WordBlock(arrays);
  private View view = View.EMPTY;
  private MemorySegment packed = MemorySegment.NULL;
  private long position;
  private long end;
  private boolean packing;

  // The packed bytes for which the block stands.
  private long blockStart;
  private long blockEnd;

  public void pack(View from, long base, long count, TypeMap type, MemorySegment into, long at) {
    packing = true;
    copy(from, base, count, type, into, at, count * type.size());
  }

  /** Fills as many of the items as so many bytes reach. */
  public void unpack(
      MemorySegment from, long at, long length, View into, long base, long count, TypeMap type) {
    packing = false;
    copy(into, base, count, type, from, at, Math.min(length, count * type.size()));
  }

  private void copy(
      View items, long base, long count, TypeMap type, MemorySegment bytes, long at, long length) {
    if (length == 0) {
      return;
    }
    view = items;
    packed = bytes;
    position = blockStart = blockEnd = at;
    end = at + length;
    if (type.isSolid(count)) {
      copyRun(base + type.trueLowerBound(), length);
    } else {
      block.bind(items);
      copyItems(base, count, type);
      closeBlock();
      block.bind(View.EMPTY);
    }
    view = View.EMPTY;
    packed = MemorySegment.NULL;
  }

  private void copyItems(long base, long count, TypeMap type) {
    if (type.size() == 0 || type.isSolid(count) || !IndexList.hasShortRuns(type)) {
      type.walk(base, count, this);
    } else if (IndexList.isSmall(type)) {
      IndexList list = type.indexList(count);
      if (list != IndexList.NONE && WordBlock.takes(view, base, list)) {
        closeBlock();
        long bytes = Math.min(count * type.size(), end - position);
        words.copy(view, base, list, packed, position, bytes, packing);
        position += bytes;
        blockStart = blockEnd = position;
      } else {
        type.walk(base, count, this);
      }
    } else {
      for (long item = 0; item < count && position < end; item++) {
        copyParts(base + item * type.extent(), type);
      }
    }
  }

  private void copyParts(long base, TypeMap type) {
    if (type.repeat() > 1) {
      copyItems(base, type.repeat(), type.turn());
      return;
    }
    for (TypeMap.Block part : type.blocks()) {
      if (position < end) {
        copyItems(base + part.displacement(), part.count(), part.type());
      }
    }
  }

  @Override
  public boolean visit(long offset, long length) {
    return visit(offset, length, 1, 0);
  }

  @Override
  public boolean visit(long offset, long length, long runs, long stride) {
    boolean isShort = length <= MAX_SHORT_RUN_BYTES && block.takes(offset, length, stride);
    long done = 0;
    while (done < runs && position < end) {
      if (isShort && length <= end - position) {
        done += copyShortRuns(offset + done * stride, (int) length, runs - done, stride);
      } else {
        closeBlock();
        copyRun(offset + done++ * stride, Math.min(length, end - position));
      }
    }
    return position < end;
  }

  private void copyRun(long offset, long length) {
    if (packing) {
      view.read(offset, packed, position, length);
    } else {
      view.write(offset, packed, position, length);
    }
    position += length;
    blockStart = blockEnd = position;
  }

  /** Copies as many as the block has room for, and gives their number. */
  private int copyShortRuns(long offset, int length, long runs, long stride) {
    if (length > blockEnd - position) {
      openBlock();
    }
    int taken = runs == 1 ? 1 : (int) Math.min(runs, (int) (blockEnd - position) / length);
    int at = (int) (position - blockStart);
    if (packing) {
      block.gather(offset, length, taken, stride, at);
    } else {
      block.scatter(offset, length, taken, stride, at);
    }
    position += (long) taken * length;
    return taken;
  }

  private void openBlock() {
    closeBlock();
    blockEnd = position + block.reserve((int) Math.min(BLOCK_BYTES, end - position));
    if (!packing) {
      block.contents().write(0, packed, position, blockEnd - position);
    }
  }

  private void closeBlock() {
    if (packing && position > blockStart) {
      block.contents().read(0, packed, blockStart, position - blockStart);
    }
    blockStart = blockEnd = position;
  }
}
