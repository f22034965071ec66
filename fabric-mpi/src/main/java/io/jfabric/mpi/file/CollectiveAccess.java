package io.jfabric.mpi.file;

import io.jfabric.mpi.data.Operator;
import io.jfabric.mpi.data.ScratchPool;

/**
 * The steps of a collective read or write. It is {@link TwoPhaseIo} if the ranks' runs are short
 * and together dense; otherwise each rank moves its own data.
 */
final class CollectiveAccess {
  /** From this mean length, a system call for each run costs less than the exchange. */
  private static final long LONG_RUN_BYTES = 32 << 10;

  /** On one host the ranks share a page cache, which joins whole pages into large requests. */
  private static final long PAGE_BYTES = 4 << 10;

  /** Data that fills less than one part in so many of its range is too sparse to aggregate. */
  private static final long MAX_SPARSITY = 16;

  /** Data that fills its range more often than this would take the aggregators too much memory. */
  private static final long MAX_OVERLAP = 4;

  private final FileTask task;
  private final ScratchPool scratch;
  private final FileIo io;
  private final Access access;
  private long bytes;

  private CollectiveAccess(FileTask task, ScratchPool scratch, FileIo io, Access access) {
    this.task = task;
    this.scratch = scratch;
    this.io = io;
    this.access = access;
  }

  /** Adds all the steps, the agreement on errors included. */
  static void add(FileTask task, ScratchPool scratch, FileIo io, Access access, Aggregation hints) {
    new CollectiveAccess(task, scratch, io, access).addSurvey(hints);
  }

  private void addSurvey(Aggregation hints) {
    FileLayout layout = access.layout();
    boolean empty = access.bytes() == 0 || layout.isEmpty();
    long[] fileBytes = {0};
    if (!access.writes()) {
      task.attempt(() -> fileBytes[0] = io.size());
    }
    long[] highest = {
      empty ? -Long.MAX_VALUE : -layout.offsetOf(access.position()),
      empty ? 0 : layout.offsetOf(access.position() + access.bytes() - 1) + 1,
      fileBytes[0],
      !empty && hasShortRuns() ? 1 : 0,
      !empty && !layout.isAscending() ? 1 : 0,
      hints.bufferBytes(),
      hints.maxAggregators()
    };
    task.addAllReduce(Operator.MAX, highest);
    task.then(
        () -> {
          long start = -highest[0];
          long fileEnd = highest[2];
          long end = access.writes() ? highest[1] : Math.min(highest[1], fileEnd);
          boolean anyShortRuns = highest[3] == 1;
          boolean allAscend = highest[4] == 0;
          bytes = access.bytesWithin(fileEnd);
          if (anyShortRuns && allAscend && start < end && task.size() > 1) {
            addDensityCheck(start, end, new Aggregation(highest[5], highest[6]));
          } else {
            transferAlone();
          }
        });
  }

  /** Judges by the start of the access. */
  private boolean hasShortRuns() {
    long longRunBytes = task.isOnOneHost() ? PAGE_BYTES : LONG_RUN_BYTES;
    long sample = Math.min(access.bytes(), 4 * LONG_RUN_BYTES);
    long runs = access.layout().runs(access.position(), access.position() + sample).runCount();
    return (runs - 1) * longRunBytes > sample;
  }

  private void addDensityCheck(long start, long end, Aggregation agreed) {
    long[] total = {bytes};
    task.addAllReduce(Operator.SUM, total);
    task.then(
        () -> {
          long span = end - start;
          if (span / MAX_SPARSITY > total[0] || total[0] / MAX_OVERLAP > span) {
            transferAlone();
          } else {
            new TwoPhaseIo(task, scratch, io, access, bytes, this::conclude)
                .addRounds(start, end, agreed);
          }
        });
  }

  private void transferAlone() {
    task.attempt(() -> io.transfer(access, bytes));
    conclude();
  }

  private void conclude() {
    task.transferred(access, bytes);
    task.addErrorAgreement();
  }
}
