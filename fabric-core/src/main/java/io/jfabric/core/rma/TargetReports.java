package io.jfabric.core.rma;

import io.jfabric.Capability;
import io.jfabric.Counted;
import io.jfabric.core.completion.CoreCompletionQueue;
import io.jfabric.core.completion.CoreCounter;
import io.jfabric.core.completion.Reports;
import io.jfabric.core.config.Config;
import io.jfabric.core.domain.Owner;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.peer.Remote;
import io.jfabric.core.region.CoreRegion;
import io.jfabric.core.wire.Header;
import io.jfabric.internal.CompletionEntry;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns peers' accesses to local memory into entries and counts. */
public final class TargetReports extends Reports {
  private final @Nullable CoreCounter remoteReadCounter;
  private final @Nullable CoreCounter remoteWriteCounter;
  private final boolean namesSource;

  public TargetReports(
      Owner owner,
      @Nullable CoreCompletionQueue queue,
      Map<Counted, CoreCounter> counters,
      Config config) {
    super(owner, queue, false, null);
    remoteReadCounter = counters.get(Counted.REMOTE_READ);
    remoteWriteCounter = counters.get(Counted.REMOTE_WRITE);
    namesSource = config.has(Capability.SOURCE);
  }

  /** What a {@link FrameKind#NOTICE} says of an access with these {@link Rights}. */
  static int noticeFlags(int effects, boolean atomic) {
    return ((effects & Rights.READ) != 0 ? Header.FETCHED : 0)
        | ((effects & Rights.WRITE) != 0 ? Header.MODIFIED : 0)
        | (atomic ? Header.ATOMIC : 0);
  }

  /** A peer has accessed a region. The flags are those of a notice. */
  void accessed(Remote initiator, @Nullable CoreRegion region, int flags, long bytes, long data) {
    CompletionEntry entry = (flags & Header.HAS_DATA) == 0 ? null : queueEntry();
    if (entry != null) {
      int kind = (flags & Header.ATOMIC) != 0 ? ATOMIC : RMA;
      entry.set(
          null,
          kind | REMOTE_WRITE | REMOTE_DATA,
          bytes,
          0,
          data,
          namesSource ? initiator.resolve() : null,
          initiator.address());
    }
    count((flags & Header.FETCHED) != 0 ? remoteReadCounter : remoteWriteCounter, true);
    if (region != null && (flags & Header.MODIFIED) != 0) {
      count(region.writeCounter(), true);
    }
  }
}
