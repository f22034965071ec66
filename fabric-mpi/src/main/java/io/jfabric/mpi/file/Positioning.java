package io.jfabric.mpi.file;

/** Where a read or write starts. */
enum Positioning {
  /** At an offset that the call gives. */
  EXPLICIT,
  /** At the calling rank's file pointer. */
  INDIVIDUAL,
  /** At the file pointer that the ranks share. In a collective call they go in rank order. */
  SHARED
}
