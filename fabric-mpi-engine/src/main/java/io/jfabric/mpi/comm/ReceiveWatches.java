package io.jfabric.mpi.comm;

import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import io.jfabric.mpi.engine.CallStack;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Label;
import io.jfabric.mpi.engine.Task;
import io.jfabric.mpi.engine.Transfer;
import java.lang.foreign.MemorySegment;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the buffers of non-blocking receives that the program writes or sends before their requests
 * are complete. The checking tool watches such a buffer until its message comes, and this from then
 * on. Where the tool withholds receives, the buffer holds garbage until the request is complete.
 * Thread-safe.
 */
public final class ReceiveWatches {
  /** A large buffer often takes short messages, so only its start is watched. */
  private static final long MAX_BYTES = 256 << 10;

  /** How many receives one call looks at, so that very many do not make every call slow. */
  private static final int MAX_SCANNED = 256;

  /** As any primitive, a number near the largest. */
  private static final byte GARBAGE = 0x7F;

  private static final class Watch {
    final Transfer transfer;
    final Label label;
    final View view;
    final int count;
    final TypeMap type;
    final Throwable stack = CallStack.current();

    /** Null while the fabric may still write to the buffer. */
    @Nullable BufferWatch contents;

    /** What the garbage has replaced. */
    @Nullable Payload original;

    Watch(Transfer transfer, View view, int count, TypeMap type) {
      this.transfer = transfer;
      this.view = view;
      this.count = count;
      this.type = type;
      label = transfer.name();
    }

    void remember() {
      contents = view.isAccessible() ? new BufferWatch(label, view, count, type) : null;
    }

    @Nullable MemorySegment solidBytes() {
      return Payload.liesInPlace(view, count, type)
          ? view.segment().asSlice(type.trueLowerBound(), count * type.size())
          : null;
    }

    @Override
    public String toString() {
      return label + " at " + Errors.callerIn(stack);
    }
  }

  private final Engine engine;
  private final Map<Task, Watch> watches = new LinkedHashMap<>(0);
  private final Set<Watch> arriving = new LinkedHashSet<>(0);
  private final Set<Watch> staged = new LinkedHashSet<>(0);

  ReceiveWatches(Engine engine) {
    this.engine = engine;
  }

  /** Follows a receive that has just started. If it is withheld, its payload must be staged. */
  public synchronized void begin(
      Transfer receive, View view, int count, TypeMap type, boolean withholds) {
    Watch watch = new Watch(receive, view, Math.clamp(MAX_BYTES / type.size(), 1, count), type);
    watches.put(receive, watch);
    if (receive.payload().isStaged()) {
      checkOverlap(watch);
      if (withholds) {
        spoil(watch);
      }
      watch.remember();
    } else {
      arriving.add(watch);
    }
  }

  /** Describes a pending receive that may write some of these items, where neither has gaps. */
  synchronized @Nullable Object fillerOf(View view, long base, long count, TypeMap type) {
    if (!type.isSolid(count)) {
      return null;
    }
    Iterator<Watch> each = watches.values().iterator();
    for (int scanned = 0; scanned < MAX_SCANNED && each.hasNext(); scanned++) {
      Watch watch = each.next();
      if (watch.type.isSolid(watch.count)
          && view.overlaps(
              base + type.trueLowerBound(),
              count * type.size(),
              watch.view,
              watch.type.trueLowerBound(),
              watch.count * watch.type.size())) {
        return watch;
      }
    }
    return null;
  }

  /** Before a call returns: notes what the buffers of the receives that are over now hold. */
  synchronized void noteArrivals() {
    Iterator<Watch> each = arriving.iterator();
    for (int scanned = 0; scanned < MAX_SCANNED && each.hasNext(); ) {
      Watch watch = each.next();
      if (watch.transfer.isDone()) {
        watch.remember();
        each.remove();
      } else {
        scanned++;
      }
    }
  }

  /** Before a task's result is stored, or when its request is freed. */
  synchronized void end(Task task, boolean completes) {
    Watch watch = watches.remove(task);
    if (watch == null) {
      return;
    }
    arriving.remove(watch);
    staged.remove(watch);
    if (completes && watch.contents != null && watch.contents.hasChanged()) {
      engine
          .tools()
          .report(
              "the buffer of "
                  + watch
                  + " was written before its request completed at "
                  + Errors.callerIn(new Throwable()));
    }
    if (watch.original != null) {
      var _ = watch.original.tryStore(watch.original.bytes());
      watch.original.release();
    }
  }

  /** The tool sees only the memory in which these receives are staged. */
  private void checkOverlap(Watch watch) {
    MemorySegment own = watch.solidBytes();
    for (Watch other : staged.stream().limit(MAX_SCANNED).toList()) {
      MemorySegment theirs = other.solidBytes();
      long bytes =
          own == null || theirs == null
              ? 0
              : own.asOverlappingSlice(theirs).map(MemorySegment::byteSize).orElse(0L);
      if (bytes > 0) {
        engine
            .tools()
            .report(
                "the buffer of "
                    + watch
                    + " overlaps, by "
                    + bytes
                    + " bytes, that of the pending "
                    + other);
      }
    }
    staged.add(watch);
  }

  private void spoil(Watch watch) {
    watch.original =
        new Payload(engine.scratch()).bindStaged(watch.view, watch.count, watch.type).load();
    Payload garbage = new Payload(engine.scratch()).bindStaged(watch.view, watch.count, watch.type);
    garbage.segment().asSlice(0, garbage.bytes()).fill(GARBAGE);
    garbage.store(garbage.bytes());
    garbage.release();
  }
}
