package io.jfabric.hardening;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.jfabric.Counter;
import io.jfabric.Endpoint;
import io.jfabric.Operation;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;
import org.openjdk.jcstress.infra.results.J_Result;

/** Counters, and the operations that they trigger, between two threads. */
public final class CounterStress {
  private CounterStress() {}

  @JCStressTest
  @Outcome(id = "3, 1", expect = ACCEPTABLE, desc = "Nothing is lost.")
  @State
  public static class AddAgainstCompletion {
    private final Race race = new Race();

    public AddAgainstCompletion() {
      race.openEndpoint();
      race.sendToSelf();
    }

    @Actor
    public void complete() {
      race.domain.progress();
      race.counter.add(1);
    }

    @Actor
    public void add() {
      race.counter.add(1);
      race.counter.addErrors(1);
    }

    @Arbiter
    public void read(JJ_Result result) {
      result.r1 = race.counter.read();
      result.r2 = race.counter.readErrors();
    }
  }

  @JCStressTest
  @Outcome(id = "1", expect = ACCEPTABLE, desc = "It fires once, whichever comes first.")
  @State
  public static class ArmAgainstAdd {
    private final Trigger trigger = new Trigger();

    @Actor
    public void arm() {
      trigger.arm();
    }

    @Actor
    public void add() {
      trigger.race.counter.add(1);
    }

    @Arbiter
    public void read(J_Result result) {
      result.r1 = trigger.firings.read();
    }
  }

  @JCStressTest
  @Outcome(
      id = {"1, 0", "0, 1"},
      expect = ACCEPTABLE,
      desc = "It is cancelled or it fires.")
  @State
  public static class CancelAgainstAdd {
    private final Trigger trigger = new Trigger();

    public CancelAgainstAdd() {
      trigger.arm();
    }

    @Actor
    public void cancel(JJ_Result result) {
      result.r1 = trigger.endpoint.cancel(trigger) ? 1 : 0;
    }

    @Actor
    public void add() {
      trigger.race.counter.add(1);
    }

    @Arbiter
    public void read(JJ_Result result) {
      result.r2 = trigger.firings.read();
    }
  }

  private static final class Trigger {
    final Race race = new Race();
    final Endpoint endpoint = race.openEndpoint();
    final Counter firings = race.domain.openCounter();

    void arm() {
      if (!endpoint.tryPost(
          Operation.create().addToCounter(firings, 1).after(race.counter, 1).context(this))) {
        throw new AssertionError("an empty endpoint is full");
      }
    }
  }
}
