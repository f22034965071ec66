package io.jfabric.mpi.data;

import java.lang.foreign.MemorySegment;

/** Copies between items in a buffer and their packed bytes. Not thread-safe. */
public final class Packer implements TypeMap.RunVisitor {
  private View view = View.EMPTY;
  private MemorySegment packed = MemorySegment.NULL;
  private long position;
  private long end;
  private boolean packing;

  public void pack(View from, long base, long count, TypeMap type, MemorySegment into, long at) {
    packing = true;
    copy(from, base, count, type, into, at, count * type.size());
  }

  /** Fills as many of the items as so many bytes reach. */
  public void unpack(
      MemorySegment from, long at, long length, View into, long base, long count, TypeMap type) {
    packing = false;
    copy(into, base, count, type, from, at, length);
  }

  private void copy(
      View items, long base, long count, TypeMap type, MemorySegment bytes, long at, long length) {
    view = items;
    packed = bytes;
    position = at;
    end = at + length;
    type.walk(base, count, this);
    view = View.EMPTY;
    packed = MemorySegment.NULL;
  }

  @Override
  public boolean visit(long offset, long length) {
    long taken = Math.min(length, end - position);
    if (packing) {
      view.read(offset, packed, position, taken);
    } else {
      view.write(offset, packed, position, taken);
    }
    position += taken;
    return position < end;
  }
}
