package io.jfabric.sim.engine;

import org.jspecify.annotations.Nullable;

/** Java has no prefetch instruction, so a read whose result is added to a sum stands for one. */
public final class Touch {
  private Touch() {}

  /** Reads an object's header. */
  public static long of(@Nullable Object object) {
    return object instanceof Touch ? 1 : 0;
  }
}
