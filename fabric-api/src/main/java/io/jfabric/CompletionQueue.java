package io.jfabric;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where operations report their end ({@code fid_cq}), successes and errors in one order.
 *
 * <p>Any thread may call, unless the domain has {@link Threading#DOMAIN}: the caller then
 * serialises all calls on it and its objects. An operation's buffers may be reused once its entry
 * has been taken.
 */
public interface CompletionQueue extends Waitable {
  /** What a read found. */
  enum Result {
    /** The entry was filled with a success. */
    COMPLETED,
    /** An error is next, and stays until {@link #readError} takes it ({@code FI_EAVAIL}). */
    ERROR_AVAILABLE,
    /** There was nothing ({@code FI_EAGAIN}). */
    EMPTY
  }

  /**
   * What {@link #read(Completion[])} returns when an error is next.
   *
   * @deprecated {@link #readBatch} returns errors as entries
   */
  @Deprecated(since = "1.1.0")
  int ERROR_AVAILABLE = -1;

  /**
   * Takes the next entry if it is a success, after running the progress set ({@code fi_cq_read}).
   */
  @CheckReturnValue
  Result read(Completion entry);

  /**
   * Takes successes until the array is full or an error is next. A null element ends the array,
   * which must not start with one. {@link #ERROR_AVAILABLE} is negative: a loop that only looks for
   * a count above zero never gets past an error, which stays until {@link #readError} takes it.
   *
   * @return how many, or {@link #ERROR_AVAILABLE} if an error comes before the first
   * @deprecated use {@link #readBatch}, which returns errors as entries
   */
  @Deprecated(since = "1.1.0")
  @CheckReturnValue
  int read(Completion[] entries);

  /**
   * Runs the progress set, and takes entries, errors too, in order until the array is full or the
   * queue is empty. Ask each whether it {@link Completion#failed()}.
   *
   * @param entries from {@link Completion#create()}, to be filled; a null element ends the array,
   *     which must not start with one
   * @return how many were filled, which is never negative
   */
  @CheckReturnValue
  default int readBatch(Completion[] entries) {
    int taken = 0;
    while (taken < entries.length && (taken == 0 || entries[taken] != null)) {
      Result result = read(entries[taken]);
      if (result == Result.EMPTY) {
        break;
      }
      if (result == Result.COMPLETED || readError(entries[taken]) != null) {
        taken++;
      }
    }
    return taken;
  }

  /**
   * Takes the next entry if it is an error ({@code fi_cq_readerr}).
   *
   * @return the filled entry, or null if no error is next
   */
  @Nullable Completion readError(Completion entry);

  /**
   * Runs the progress set, then hands the waiting entries, errors too, to the handler. No lock is
   * held meanwhile, so the handler may post, read and wait.
   *
   * @return how many entries were handled
   */
  int poll(CompletionHandler handler);

  /**
   * Like {@link #read(Completion)}, but waits for an entry ({@code fi_cq_sread}).
   *
   * @return {@link Result#EMPTY} if the time ran out or {@link #signal()} was called
   */
  @CheckReturnValue
  Result await(Completion entry, Duration timeout) throws InterruptedException;

  /**
   * Like {@link #poll}, but waits for an entry ({@code fi_cq_sread} of many).
   *
   * @return how many entries were handled; 0 if the time ran out or {@link #signal()} was called
   */
  int await(CompletionHandler handler, Duration timeout) throws InterruptedException;

  /** Ends one {@link #await}: the current one, or else the next ({@code fi_cq_signal}). */
  void signal();
}
