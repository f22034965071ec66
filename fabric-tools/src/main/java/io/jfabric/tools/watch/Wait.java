package io.jfabric.tools.watch;

import org.jspecify.annotations.Nullable;

/**
 * A thread's wait in the library.
 *
 * @param subject the core's words for what is waited on
 * @param label the words of a layer above, if it gave any
 */
public record Wait(int rank, String subject, @Nullable Object label, long startNanos) {
  public String name() {
    return label == null ? subject : label.toString();
  }
}
