package io.jfabric.tools.profile;

import org.jspecify.annotations.Nullable;

/**
 * A stretch of one thread's time, by its rank's clock.
 *
 * @param name an index into {@link RankLog#names}
 * @param row an index into {@link RankLog#rows}, or {@link #NONE}
 * @param cause what ended a wait, if that is known
 */
public record Span(
    Activity activity, int thread, int name, int row, long start, long end, @Nullable Cause cause) {
  public static final int NONE = -1;

  /** The peer of a wait in the job's barrier. */
  static final int EVERYBODY = -2;

  /** The page's script knows these by their ordinals. */
  public enum Activity {
    COMPUTING,
    CALL,
    WAITING,
    /** A wait that is made of many calls. */
    POLLING,
    SLEEPING,
    REGION,
    COLLECTOR_PAUSE
  }

  /**
   * The operation whose completion ended a wait.
   *
   * @param peer an index into {@link RankLog#peers}, {@link #NONE} or {@link #EVERYBODY}
   * @param messageId as {@link MessageEnd#id}
   * @param readyNanos the latest time at which the peer can have become ready
   */
  record Cause(Reason reason, int peer, boolean ofSend, long messageId, long readyNanos) {}

  public long nanos() {
    return end - start;
  }

  Span inRow(int index) {
    return new Span(activity, thread, name, index, start, end, cause);
  }
}
