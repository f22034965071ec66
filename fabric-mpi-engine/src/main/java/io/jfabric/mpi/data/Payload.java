package io.jfabric.mpi.data;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Items in a buffer as one run of packed bytes. That run is the buffer itself where it can be, and
 * otherwise scratch memory that {@link #load} fills and {@link #store} empties. Reusable.
 */
public final class Payload {
  private final ScratchPool pool;
  private View view = View.EMPTY;
  private TypeMap type = TypeMap.BYTE;
  private long base;
  private long count;
  private MemorySegment segment = MemorySegment.NULL;
  private long offset;
  private long bytes;
  private boolean staged;
  private @Nullable Packer packer;

  public Payload(ScratchPool pool) {
    this.pool = pool;
  }

  /** Stands for so many items, the first of them {@code base} bytes into the buffer. */
  public Payload bind(View view, long base, long count, TypeMap type) {
    this.view = view;
    bytes = count * type.size();
    if (bytes == 0) {
      segment = MemorySegment.NULL;
      offset = 0;
    } else if (liesInPlace(view, count, type)) {
      segment = view.segment();
      offset = base + type.trueLowerBound();
    } else {
      stage(base, count, type);
    }
    return this;
  }

  /** Stands for some items through scratch memory, even if the fabric could take them in place. */
  public Payload bindStaged(View view, long count, TypeMap type) {
    this.view = view;
    bytes = count * type.size();
    stage(0, count, type);
    return this;
  }

  /** Whether the fabric can take the items where they are. */
  public static boolean liesInPlace(View view, long count, TypeMap type) {
    return view != View.EMPTY && view.isTransferable() && type.isSolid(count);
  }

  /** Stands for temporary bytes that belong to no buffer. */
  public Payload bindScratch(long length) {
    bytes = length;
    stage(0, 0, TypeMap.BYTE);
    return this;
  }

  private void stage(long itemBase, long itemCount, TypeMap itemType) {
    base = itemBase;
    count = itemCount;
    type = itemType;
    segment = pool.take(bytes);
    offset = 0;
    staged = true;
  }

  /** Makes the run hold what the buffer holds. */
  public Payload load() {
    if (staged) {
      packer().pack(view, base, count, type, segment, 0);
    }
    return this;
  }

  /** Makes a loaded run a copy, which later changes to the buffer do not reach. */
  public void detach() {
    if (!staged && bytes > 0) {
      stage(offset, bytes, TypeMap.BYTE);
      load();
    }
  }

  /** Makes the buffer hold the first bytes of the run. */
  public void store(long length) {
    if (staged) {
      packer().unpack(segment, 0, length, view, base, count, type);
    }
  }

  /** Stores, unless the buffer's arena is closed or confined to another thread. */
  public boolean tryStore(long length) {
    if (!canStore()) {
      return false;
    }
    try {
      store(length);
      return true;
    } catch (IllegalStateException closedMeanwhile) {
      return false;
    }
  }

  /** Whether the arena of {@link #segment()} has been closed. */
  public boolean isClosed() {
    return !segment.scope().isAlive();
  }

  /** Whether the calling thread may {@link #store}: a confined segment admits only its owner. */
  public boolean canStore() {
    return !staged || view.isAccessible();
  }

  /** Detaches this if filling the other, and storing it, could change it. */
  public void detachFrom(Payload other) {
    if (!staged
        && (other.staged
            ? view.overlaps(offset, bytes, other.view)
            : view.overlaps(offset, bytes, other.view, other.offset, other.bytes))) {
      detach();
    }
  }

  /** Lets go of the buffer and of any scratch memory. */
  public void release() {
    if (staged) {
      pool.give(segment);
      staged = false;
    }
    if (bytes != 0 || view != View.EMPTY) {
      view = View.EMPTY;
      segment = MemorySegment.NULL;
      offset = bytes = 0;
    }
  }

  public boolean isStaged() {
    return staged;
  }

  public MemorySegment segment() {
    return segment;
  }

  /** Where the run starts in {@link #segment()}. */
  public long offset() {
    return offset;
  }

  public long bytes() {
    return bytes;
  }

  private Packer packer() {
    if (packer == null) {
      packer = new Packer();
    }
    return packer;
  }
}
