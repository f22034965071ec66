package io.jfabric.transports.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;

/**
 * The one word that a NIC polls for all its quiet links, and the bits that say which of them have
 * frames.
 *
 * <pre>
 * 64: signal (8) | 128: asleep (8) | 192: a bit for each link slot
 * </pre>
 */
final class ControlPage implements AutoCloseable {
  static final String FILE = "control";

  /** Links share a bit beyond this many. */
  static final int SLOT_BITS = 4096;

  /** The signal's bits: a link file has appeared; a slot's bit has been set. */
  static final long NEW_LINK = 1;

  static final long SLOT_READY = 2;

  private static final VarHandle LONGS = JAVA_LONG.varHandle();
  private static final long SIGNAL = 64;
  private static final long ASLEEP = 128;
  private static final long SLOTS = 192;

  private final MappedFile file;
  private final MemorySegment memory;
  private final ByteBuffer words;

  private ControlPage(MappedFile file) {
    this.file = file;
    memory = file.memory;
    words = memory.asByteBuffer().order(ByteOrder.nativeOrder());
  }

  static ControlPage create(Path nicFolder, FileAllocator allocator) throws IOException {
    return new ControlPage(allocator.create(nicFolder.resolve(FILE), MappedFile.PAGE_BYTES, ""));
  }

  static ControlPage open(Path nicFolder) throws IOException {
    return new ControlPage(MappedFile.open(nicFolder.resolve(FILE), MappedFile.PAGE_BYTES));
  }

  // The owner's side

  boolean isSignalled() {
    VarHandle.acquireFence(); // Keeps the load from being hoisted out of a loop of polls.
    return words.getLong((int) SIGNAL) != 0;
  }

  /** Pairs with {@link #signal}. */
  long takeSignal() {
    return (long) LONGS.getAndSet(memory, SIGNAL, 0L);
  }

  /** Takes the bits of the 64 slots from {@code 64 * word}. */
  long takeReady(int word) {
    long offset = SLOTS + (long) word * Long.BYTES;
    return (long) LONGS.getVolatile(memory, offset) == 0
        ? 0
        : (long) LONGS.getAndSet(memory, offset, 0L);
  }

  void setAsleep(boolean asleep) {
    LONGS.setVolatile(memory, ASLEEP, asleep ? 1L : 0L);
  }

  // A peer's side

  void markReady(int slot) {
    int bit = Math.floorMod(slot, SLOT_BITS);
    setBits(SLOTS + (long) (bit / Long.SIZE) * Long.BYTES, 1L << bit);
    signal(SLOT_READY);
  }

  void signal(long what) {
    setBits(SIGNAL, what);
  }

  /** Whether the owner sleeps, and this caller is the one to wake it. */
  boolean claimWaking() {
    return (long) LONGS.getVolatile(memory, ASLEEP) != 0
        && (long) LONGS.getAndSet(memory, ASLEEP, 0L) != 0;
  }

  private void setBits(long offset, long bits) {
    var _ = (long) LONGS.getAndBitwiseOr(memory, offset, bits);
  }

  @Override
  public void close() {
    file.close();
  }
}
