package io.jfabric.testkit.conformance;

import io.jfabric.Counted;
import io.jfabric.Counter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjLongConsumer;

/** The lines on counters. */
final class CounterCommands {
  private static final int DEFAULT_WAIT_MILLIS = 60_000;

  private CounterCommands() {}

  static Step counter(Line line) {
    String name = line.word("the counter's name");
    String endpointName = line.word("the endpoint");
    List<Counted> kinds = Vocabulary.COUNTED.all(line.list("bind"));
    return Step.of(
        run -> {
          NamedEndpoint endpoint = run.names().findOpen(endpointName, NamedEndpoint.class);
          Counter counter = endpoint.domain().get().openCounter();
          run.names().declare(new NamedCounter(name, endpoint, counter));
          if (!kinds.isEmpty()) {
            endpoint.bind(counter, kinds);
          }
        });
  }

  static Step count(Line line) {
    String name = line.word("the counter");
    return change(line, name, "add", Counter::add)
        .or(() -> change(line, name, "set", Counter::set))
        .or(() -> change(line, name, "adderr", Counter::addErrors))
        .or(() -> change(line, name, "seterr", Counter::setErrors))
        .orElseThrow(() -> Stop.malformed("the line lacks add=, set=, adderr= or seterr="));
  }

  private static Optional<Step> change(
      Line line, String name, String key, ObjLongConsumer<Counter> call) {
    return line.number(key)
        .map(value -> Step.of(run -> call.accept(open(run, name).counter, value)));
  }

  static Step startWait(Line line) {
    String name = line.word("the counter");
    long threshold = Numbers.parse(line.word("the threshold"));
    Duration timeout = Duration.ofMillis(line.size("timeout", 0, DEFAULT_WAIT_MILLIS));
    return Step.of(
        run -> {
          NamedCounter counter = open(run, name);
          counter.startWait(run.job(), threshold, timeout);
          if (!run.rounds().await(counter::waiterRuns)) {
            throw Stop.failed("the waiting thread did not start within " + Rounds.PATIENCE);
          }
          run.rounds().settle();
        });
  }

  static Step expectCounter(Line line) {
    String name = line.word("the counter");
    long value = Numbers.parse(line.word("the value"));
    long errors = line.number("errors").orElse(0L);
    return Step.of(
        run -> {
          Counter counter = open(run, name).counter;
          if (!run.rounds()
              .await(() -> counter.read() == value && counter.readErrors() == errors)) {
            throw Stop.failed(
                name
                    + " is "
                    + describe(counter.read(), counter.readErrors())
                    + ", expected "
                    + describe(value, errors));
          }
        });
  }

  static Step expectWait(Line line) {
    String name = line.word("the counter");
    String word = line.word("a result or 'blocked'");
    Expected expected = word.equals("blocked") ? null : Expected.parse(word);
    return Step.of(
        run -> {
          NamedCounter counter = run.names().find(name, NamedCounter.class);
          boolean holds;
          if (expected == null) {
            run.rounds().settle();
            holds = counter.waitResult().isEmpty();
          } else {
            holds =
                run.rounds().await(() -> counter.waitResult().isPresent())
                    && counter.waitResult().filter(expected::matches).isPresent();
          }
          if (!holds) {
            throw Stop.failed(
                "the wait "
                    + counter.waitResult().map(result -> "gave " + result).orElse("is blocked")
                    + ", expected "
                    + word);
          }
        });
  }

  private static NamedCounter open(Run run, String name) {
    return run.names().findOpen(name, NamedCounter.class);
  }

  private static String describe(long value, long errors) {
    return Long.toUnsignedString(value) + " errors=" + Long.toUnsignedString(errors);
  }
}
