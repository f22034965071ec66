package io.jfabric;

/**
 * Takes entries from {@link CompletionQueue#poll}.
 *
 * <p>It runs on the thread that polls, so on several at once if several do. The operation's buffers
 * are free by then; the entry must not be kept.
 */
@FunctionalInterface
public interface CompletionHandler {
  /**
   * Handles a success or, if it has {@link Completion#failed()}, an error. Valid for this call
   * only.
   */
  void handle(Completion entry);
}
