package io.jfabric;

import java.lang.foreign.MemorySegment;

/**
 * Memory that peers can read and write by its key and an offset from its start ({@code fid_mr}).
 */
public interface MemoryRegion extends AutoCloseable {
  /** The memory. For an allocated region it is valid until the region closes. */
  MemorySegment segment();

  /** What a peer needs to reach the region ({@code fi_mr_key}). Random, and dead once it closes. */
  long key();

  /**
   * Counts peers' writes and updating atomics on this region ({@code fi_mr_bind}). Needs {@link
   * Capability#RMA_EVENT}.
   *
   * @throws IllegalStateException if a counter is bound already
   */
  void countWrites(Counter counter);

  /** Withdraws the key ({@code fi_close}). A transfer that is under way fails at its initiator. */
  @Override
  void close();
}
