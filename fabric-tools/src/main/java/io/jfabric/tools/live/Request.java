package io.jfabric.tools.live;

import java.io.Serializable;

/**
 * What one rank's monitor asks of another's.
 *
 * @param number as the kind says
 * @param text why a rank fails; else empty
 */
record Request(Kind kind, int from, long number, String text) implements Serializable {
  /** The first four go to any rank, and the others to the coordinator. */
  enum Kind {
    /** For the rank's state. The number names the survey. */
    INSPECT,
    /** For its findings and its log so far. */
    COLLECT,
    /** The same, for the last time. The number is how many nanoseconds it may take to finish. */
    COLLECT_LAST,
    /** For its clock. */
    CLOCK,
    /** A wait has made no progress for the number's nanoseconds. */
    STALLED,
    /** The sender is ending; the number is 1 if it has closed its domains. */
    LEAVING,
    /** The sender is about to abort the job. */
    FAILING,
    /** The sender has found misuse. The answer is whether it is the one to abort the job. */
    MISUSED
  }
}
