package io.jfabric.mpi.window;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jfabric.Access;
import io.jfabric.Domain;
import io.jfabric.FabricException;
import io.jfabric.MemoryRegion;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one rank shows of a window: its data, and a control region of {@code long}s.
 *
 * <pre>
 * 0: epoch lock | 1: accumulate lock | 2...: if dynamic, {start, bytes, key, alignment} per attachment
 * </pre>
 */
public final class Exposure {
  public static final int MAX_ATTACHMENTS = 64;

  static final int EPOCH_LOCK_OFFSET = 0;
  static final int ACCUMULATE_LOCK_OFFSET = Long.BYTES;
  static final int DIRECTORY_OFFSET = 2 * Long.BYTES;
  static final int ENTRY_WORDS = 4;

  private static final Access[] RIGHTS = {Access.REMOTE_READ, Access.REMOTE_WRITE};

  private final Domain domain;
  private final MemoryRegion control;
  private final @Nullable MemoryRegion data;
  private final MemorySegment memory;
  private final @Nullable MemoryRegion[] attachments;
  private final long sizeBytes;
  private final long unitBytes;
  private long nextStart;
  private @Nullable MemoryRegion published;

  private Exposure(
      Domain domain,
      MemoryRegion control,
      @Nullable MemoryRegion data,
      long bytes,
      long unitBytes,
      int slots) {
    this.domain = domain;
    this.control = control;
    this.data = data;
    this.unitBytes = unitBytes;
    sizeBytes = bytes;
    memory =
        data == null
            ? MemorySegment.NULL
            : data.segment().asSlice(0, Math.min(bytes, data.segment().byteSize()));
    attachments = new MemoryRegion[slots];
  }

  /** Exposes the application's memory, for which it may have stated a larger size. */
  public static Exposure of(Domain domain, MemorySegment memory, long sizeBytes, long unitBytes) {
    MemoryRegion data = memory.byteSize() == 0 ? null : domain.register(memory, RIGHTS);
    return new Exposure(domain, control(domain, 0), data, sizeBytes, unitBytes, 0);
  }

  /** Exposes new memory, which a provider may reach without this rank's help. */
  public static Exposure allocate(Domain domain, long bytes, long unitBytes) {
    MemoryRegion data = bytes == 0 ? null : domain.allocate(bytes, RIGHTS);
    try {
      return new Exposure(
          domain, domain.allocate(DIRECTORY_OFFSET, RIGHTS), data, bytes, unitBytes, 0);
    } catch (FabricException e) {
      if (data != null) {
        data.close();
      }
      throw e;
    }
  }

  /** Exposes what is attached later. */
  public static Exposure dynamic(Domain domain) {
    return new Exposure(domain, control(domain, MAX_ATTACHMENTS), null, 0, 1, MAX_ATTACHMENTS);
  }

  private static MemoryRegion control(Domain domain, int slots) {
    long[] words = new long[DIRECTORY_OFFSET / Long.BYTES + slots * ENTRY_WORDS];
    return domain.register(MemorySegment.ofArray(words), RIGHTS);
  }

  public MemorySegment memory() {
    return memory;
  }

  /** The size that the application stated. */
  public long sizeBytes() {
    return sizeBytes;
  }

  public boolean isDynamic() {
    return attachments.length > 0;
  }

  /** What the other ranks need to know, as {@link Cards} reads it. */
  public long[] card() {
    return new long[] {
      control.key(),
      data == null ? 0 : data.key(),
      memory.byteSize(),
      unitBytes,
      alignmentOf(memory)
    };
  }

  /** Lets other ranks read the cards of this one's block until it closes, and gives their key. */
  long publish(long[] cards) {
    published = domain.register(MemorySegment.ofArray(cards), Access.REMOTE_READ);
    return published.key();
  }

  /**
   * Adds memory at the next displacement that is a multiple of 8. Returns false if there is no
   * slot.
   */
  public boolean attach(MemorySegment segment) {
    int slot = Arrays.asList(attachments).indexOf(null);
    if (slot < 0) {
      return false;
    }
    MemoryRegion region = domain.register(segment, RIGHTS);
    attachments[slot] = region;
    setWord(slot, 0, nextStart);
    setWord(slot, 2, region.key());
    setWord(slot, 3, alignmentOf(segment));
    setWord(slot, 1, segment.byteSize());
    nextStart += Math.ceilDiv(segment.byteSize(), Long.BYTES) * Long.BYTES;
    return true;
  }

  /** Removes the attachment that starts where a segment does. Returns false if there is none. */
  public boolean detach(MemorySegment segment) {
    for (int slot = 0; slot < attachments.length; slot++) {
      MemoryRegion region = attachments[slot];
      if (region != null && region.segment().equals(segment)) {
        setWord(slot, 1, 0);
        attachments[slot] = null;
        region.close();
        return true;
      }
    }
    return false;
  }

  // No element needs more, and more would depend on the allocator and so differ between runs.
  private static long alignmentOf(MemorySegment segment) {
    return Math.min(segment.maxByteAlignment(), Long.BYTES);
  }

  private void setWord(int slot, int word, long value) {
    control
        .segment()
        .set(JAVA_LONG, DIRECTORY_OFFSET + ((long) slot * ENTRY_WORDS + word) * Long.BYTES, value);
  }

  public void close() {
    Stream.concat(Stream.of(control, data, published), Arrays.stream(attachments))
        .filter(Objects::nonNull)
        .forEach(MemoryRegion::close);
  }
}
