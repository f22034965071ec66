package io.jfabric.core.progress;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Waits for a condition that is asked again after any progress. */
final class ConditionWaiter extends Waiter {
  private final CoreProgressSet set;
  private final String subject;
  BooleanSupplier condition;

  /** What the condition threw. Any thread may have asked it, but this is for the one that waits. */
  @Nullable RuntimeException thrown;

  ConditionWaiter(CoreProgressSet set, BooleanSupplier condition, String subject) {
    this.set = set;
    this.condition = condition;
    this.subject = subject;
  }

  @Override
  protected boolean isReady() {
    try {
      return thrown != null || set.isClosed() || condition.getAsBoolean();
    } catch (RuntimeException e) {
      thrown = e;
      return true;
    }
  }

  @Override
  protected String subject() {
    return subject;
  }

  @Override
  protected void onBlocking(int change) {
    set.countWaiter(change);
  }
}
