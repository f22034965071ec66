package io.jfabric.mpi.file;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How collective accesses are divided.
 *
 * @param bufferBytes how much of the file an aggregator takes in a round
 * @param maxAggregators the most ranks that read or write for the others
 */
record Aggregation(long bufferBytes, long maxAggregators) {
  private static final long MAX_BUFFER_BYTES = 1 << 30;

  static final Aggregation DEFAULT = new Aggregation(FileIo.BUFFER_BYTES, 32);

  /** The same with MPI's reserved hints applied. A value that is no positive number is ignored. */
  Aggregation with(Map<String, String> hints) {
    return new Aggregation(
        Math.min(positive(hints.get("cb_buffer_size"), bufferBytes), MAX_BUFFER_BYTES),
        positive(hints.get("cb_nodes"), maxAggregators));
  }

  private static long positive(@Nullable String text, long otherwise) {
    return text != null && text.matches("[1-9]\\d{0,17}") ? Long.parseLong(text) : otherwise;
  }
}
