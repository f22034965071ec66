package io.jfabric.cli.soak;

/** The fabric broke a promise. */
final class Violation extends RuntimeException {
  private static final long serialVersionUID = 1;

  Violation(String what) {
    super(what);
  }

  /** Throws unless what an operation reported is what the model expects. */
  static void expect(Object operation, String what, long actual, long expected) {
    if (actual != expected) {
      throw new Violation(operation + ": " + what + " is " + actual + ", not " + expected);
    }
  }

  static void check(boolean holds, Object operation, String otherwise) {
    if (!holds) {
      throw new Violation(operation + ": " + otherwise);
    }
  }
}
