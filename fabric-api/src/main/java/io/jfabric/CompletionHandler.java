package io.jfabric;

/** Takes entries from {@link CompletionQueue#poll}. */
@FunctionalInterface
public interface CompletionHandler {
  /**
   * Handles a success or, if it has {@link Completion#failed()}, an error. Valid for this call
   * only.
   */
  void handle(Completion entry);
}
