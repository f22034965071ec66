package io.jfabric.launch.pmi;

import io.jfabric.launch.text.Ranges;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Why a job failed.
 *
 * @param rank the rank that failed first, or {@link #NO_RANK}
 * @param status the status of its exit or abort, from 1 to 255
 * @param summary a sentence that names the rank or the host
 * @param reason what the rank gave as its reason, which has been shown already
 */
public record Failure(int rank, int status, String summary, @Nullable String reason) {
  public static final int NO_RANK = -1;

  public static Failure aborted(int rank, int status, @Nullable String reason) {
    return new Failure(rank, status, "rank " + rank + " aborted with code " + status, reason);
  }

  public static Failure exited(int rank, int status) {
    String signal =
        switch (status - 128) {
          case 2 -> " (SIGINT)";
          case 6 -> " (SIGABRT: the JVM crashed)";
          case 9 -> " (SIGKILL: the process was killed, perhaps for lack of memory)";
          case 15 -> " (SIGTERM)";
          default -> "";
        };
    return new Failure(rank, status, "rank " + rank + " exited with code " + status + signal, null);
  }

  /** The rank has ended well, but the waiting ranks need it in a barrier. */
  public static Failure deserted(int rank, BitSet waiting) {
    return of(
        rank,
        "exited without entering the barrier in which "
            + (waiting.cardinality() == 1 ? "rank " : "ranks ")
            + Ranges.format(waiting)
            + " waited");
  }

  /** {@code what} continues a sentence that starts with the rank. */
  public static Failure of(int rank, String what) {
    return new Failure(rank, 1, "rank " + rank + " " + what, null);
  }
}
