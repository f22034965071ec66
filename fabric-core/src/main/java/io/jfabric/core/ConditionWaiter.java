package io.jfabric.core;

import java.util.function.BooleanSupplier;

/** Waits for a condition that is asked again after any progress. */
final class ConditionWaiter extends Waiter {
  private final CoreProgressSet set;
  private final String subject;
  BooleanSupplier condition;

  ConditionWaiter(CoreProgressSet set, BooleanSupplier condition, String subject) {
    this.set = set;
    this.condition = condition;
    this.subject = subject;
  }

  @Override
  boolean isReady() {
    return set.isClosed() || condition.getAsBoolean();
  }

  @Override
  String subject() {
    return subject;
  }

  @Override
  void attend(int change) {
    set.attend(change);
  }
}
