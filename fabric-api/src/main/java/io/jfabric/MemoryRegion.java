package io.jfabric;

import java.lang.foreign.MemorySegment;

/**
 * Memory that peers can read and write by its key and an offset from its start ({@code fid_mr}).
 *
 * <p>Any thread may call, unless the domain has {@link Threading#DOMAIN}: the caller then
 * serialises all calls on it and its objects. Peers may reach the memory until {@link #close}
 * returns, and only then may it be freed or put to another use.
 *
 * <p>The owner reads and writes {@link #segment} directly. It sees a peer's write once it has
 * learnt of that write's completion: by a message or a barrier that the peer began afterwards, by
 * {@link #countWrites}, or by {@link Operation#data}. Its plain accesses are not atomic against
 * peers' atomics; for that it posts an atomic to its own address.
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
