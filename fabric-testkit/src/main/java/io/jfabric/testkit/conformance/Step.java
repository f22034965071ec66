package io.jfabric.testkit.conformance;

/** What a parsed line does. It keeps nothing of a run. */
@FunctionalInterface
interface Step {
  Result run(Run run) throws InterruptedException;

  /** A step whose only result is success. */
  @FunctionalInterface
  interface Action {
    void run(Run run) throws InterruptedException;
  }

  static Step of(Action action) {
    return run -> {
      action.run(run);
      return Result.OK;
    };
  }
}
