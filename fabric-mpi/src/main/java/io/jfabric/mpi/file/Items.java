package io.jfabric.mpi.file;

import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;

/** The items of a read or write, which fit their buffer. */
record Items(View buffer, long count, TypeMap type) {
  static final Items NONE = new Items(View.EMPTY, 0, TypeMap.BYTE);

  long bytes() {
    return count * type.size();
  }
}
