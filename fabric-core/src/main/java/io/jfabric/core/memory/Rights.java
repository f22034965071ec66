package io.jfabric.core.memory;

import static java.util.Objects.requireNonNull;

import io.jfabric.Access;
import io.jfabric.AtomicForm;
import io.jfabric.AtomicOperator;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.core.wire.Status;
import org.jspecify.annotations.Nullable;

/** Encodes what peers may do to exposed memory, and checks an access against it. */
public final class Rights {
  public static final int READ = 1;
  public static final int WRITE = 1 << 1;

  // Allocated memory is padded to whole words, so that processes can share its last bytes
  // atomically.
  private static final int PADDING_SHIFT = 8;

  private Rights() {}

  public static int of(Access... accesses) {
    int rights = 0;
    for (Access access : accesses) {
      rights |= requireNonNull(access, "access") == Access.REMOTE_READ ? READ : WRITE;
    }
    return rights;
  }

  /** The rights that an atomic needs, which are also what it does. */
  public static int neededBy(AtomicForm form, AtomicOperator operator) {
    return (form == AtomicForm.BASE ? 0 : READ) | (operator == AtomicOperator.READ ? 0 : WRITE);
  }

  /** Records that the memory's last bytes are out of bounds. */
  public static int withPadding(int rights, int paddingBytes) {
    return rights | paddingBytes << PADDING_SHIFT;
  }

  public static long sizeOf(@Nullable ExposedMemory memory) {
    // A mapped region's rights are read from its owner's file, so the padding may be anything.
    return memory == null
        ? 0
        : Math.max(0, memory.segment().byteSize() - (memory.rights() >>> PADDING_SHIFT));
  }

  /** Checks the whole of an access before any of it happens. */
  public static Status check(@Nullable ExposedMemory memory, int needed, long offset, long length) {
    if (memory == null) {
      return Status.NO_SUCH_KEY;
    }
    int missing = needed & ~memory.rights();
    if (missing != 0) {
      return (missing & WRITE) != 0 ? Status.NO_WRITE_RIGHT : Status.NO_READ_RIGHT;
    }
    if (offset < 0 || length < 0 || length > sizeOf(memory) - offset) {
      return Status.OUT_OF_RANGE;
    }
    return memory.segment().scope().isAlive() ? Status.OK : Status.REGION_CLOSED;
  }
}
