package io.jfabric.testkit.conformance;

import io.jfabric.internal.Text;

/** Ends a scenario before its end. */
final class Stop extends RuntimeException {
  private final Verdict.Outcome outcome;
  private final String reason;

  private Stop(Verdict.Outcome outcome, String reason) {
    super(reason);
    this.outcome = outcome;
    this.reason = reason;
  }

  static Stop failed(String reason) {
    return new Stop(Verdict.Outcome.FAILED, reason);
  }

  static Stop malformed(String reason) {
    return new Stop(Verdict.Outcome.MALFORMED, Text.shown(reason));
  }

  static Stop unsupported(String reason) {
    return new Stop(Verdict.Outcome.UNSUPPORTED, reason);
  }

  Verdict at(String scenario, int line) {
    return new Verdict(scenario, outcome, line, reason);
  }
}
