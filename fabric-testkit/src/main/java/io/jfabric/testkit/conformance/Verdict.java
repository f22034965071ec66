package io.jfabric.testkit.conformance;

/** How one run of a {@link Scenario} ended. Immutable. */
public final class Verdict {
  /** The four ends of a run. */
  public enum Outcome {
    PASSED,
    /** The provider did not do what the scenario expects. */
    FAILED,
    /** The scenario breaks the format, which says nothing of the provider. */
    MALFORMED,
    /** The provider lacks what the scenario uses. */
    UNSUPPORTED
  }

  private final String scenario;
  private final Outcome outcome;
  private final int line;
  private final String reason;

  Verdict(String scenario, Outcome outcome, int line, String reason) {
    this.scenario = scenario;
    this.outcome = outcome;
    this.line = line;
    this.reason = reason;
  }

  /** Whether the run passed, and if not, what was to blame. */
  public Outcome outcome() {
    return outcome;
  }

  /** Whether the outcome is {@link Outcome#PASSED}; an unsupported scenario has not passed. */
  public boolean passed() {
    return outcome == Outcome.PASSED;
  }

  /** The line that stopped the run, from 1; 0 if no line did. */
  public int line() {
    return line;
  }

  /** What went wrong; empty for a pass. */
  public String reason() {
    return reason;
  }

  /** The scenario's name and, unless it passed, {@code :LINE: REASON}. */
  @Override
  public String toString() {
    return scenario + (line > 0 ? ":" + line : "") + (passed() ? "" : ": " + reason);
  }
}
