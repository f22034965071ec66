package io.jfabric.mpi.file;

import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.TypeMap;

/**
 * One rank's part of a read or write, whose arguments have been checked.
 *
 * @param position where it starts in the data of the view
 * @param data the items, packed; for a write, in the file's representation
 */
record Access(boolean writes, FileLayout layout, long position, Payload data, TypeMap type) {
  long bytes() {
    return data.bytes();
  }

  /** The bytes that it moves if the file has some size. */
  long bytesWithin(long fileBytes) {
    return writes ? bytes() : layout.bytesWithin(position, bytes(), fileBytes);
  }

  /** Its part from one position up to another. */
  Piece piece(long from, long to) {
    return new Piece(layout.runs(from, to), data.segment(), data.offset() + from - position);
  }
}
