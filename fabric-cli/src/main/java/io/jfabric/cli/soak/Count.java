package io.jfabric.cli.soak;

import static java.util.Objects.requireNonNull;

import io.jfabric.Counter;
import io.jfabric.Domain;
import org.jspecify.annotations.Nullable;

/** What one of an endpoint's counters must read. */
final class Count {
  private final String name;
  private @Nullable Counter counter;
  private long successes;
  private long errors;

  Count(String name) {
    this.name = name;
  }

  Counter open(Domain domain) {
    counter = domain.openCounter();
    return counter;
  }

  Counter counter() {
    return requireNonNull(counter);
  }

  long successes() {
    return successes;
  }

  void add(boolean succeeded) {
    successes += succeeded ? 1 : 0;
    errors += succeeded ? 0 : 1;
  }

  boolean isReached() {
    return counter == null || counter.read() >= successes;
  }

  void check(Object owner) {
    if (counter != null) {
      Violation.expect(owner, "the count of " + name, counter.read(), successes);
      Violation.expect(owner, "the error count of " + name, counter.readErrors(), errors);
    }
  }
}
