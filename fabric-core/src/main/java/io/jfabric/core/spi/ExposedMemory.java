package io.jfabric.core.spi;

import java.lang.foreign.MemorySegment;

/**
 * Memory that a peer reaches without its owner's help. The core checks the rights and the range.
 * Immutable. The memory may be touched until {@link Device#withdraw}.
 */
public final class ExposedMemory {
  private final MemorySegment segment;
  private final int rights;

  /**
   * Pairs memory with its rights.
   *
   * @param rights the core's encoding, which a provider only passes on
   */
  public ExposedMemory(MemorySegment segment, int rights) {
    this.segment = segment;
    this.rights = rights;
  }

  /** The memory, as this process addresses it. */
  public MemorySegment segment() {
    return segment;
  }

  /** What peers may do to the memory, in the core's encoding, which a provider only passes on. */
  public int rights() {
    return rights;
  }
}
