package io.jfabric.core.observe;

import org.jspecify.annotations.Nullable;

/** A {@code Device} that also implements this has its domain watched and steered. Asked once. */
public interface Instrumented {
  @Nullable Observer observer();

  @Nullable Policy policy();
}
