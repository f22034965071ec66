package io.jfabric.hardening;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.jfabric.Completion;
import io.jfabric.Counter;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;
import org.openjdk.jcstress.infra.results.L_Result;

/** The core's waits against each thing that ends them. An outcome with "late" is a lost wake-up. */
public final class WaitStress {
  private WaitStress() {}

  @JCStressTest
  @Outcome(id = "REACHED", expect = ACCEPTABLE, desc = "The addition ends the wait.")
  @State
  public static class CounterAgainstAdd {
    private final Race race = new Race();

    @Actor
    public void await(L_Result result) {
      result.r1 = race.play(() -> race.counter.await(1, Race.LONG));
    }

    @Actor
    public void add() {
      race.finishAfter(() -> race.counter.add(1));
    }
  }

  @JCStressTest
  @Outcome(
      id = "COMPLETED",
      expect = ACCEPTABLE,
      desc = "The post gets the sleeper up to deliver it.")
  @State
  public static class QueueAgainstPost {
    private final Race race = new Race();

    public QueueAgainstPost() {
      race.openEndpoint();
    }

    @Actor
    public void await(L_Result result) {
      result.r1 = race.play(() -> race.queue.await(Completion.create(), Race.LONG));
    }

    @Actor
    public void post() {
      race.finishAfter(race::sendToSelf);
    }
  }

  @JCStressTest
  @Outcome(id = "EMPTY", expect = ACCEPTABLE, desc = "A signal ends this wait, or else the next.")
  @State
  public static class QueueAgainstSignal {
    private final Race race = new Race();

    @Actor
    public void await(L_Result result) {
      result.r1 = race.play(() -> race.queue.await(Completion.create(), Race.LONG));
    }

    @Actor
    public void signal() {
      race.finishAfter(race.queue::signal);
    }
  }

  @JCStressTest
  @Outcome(id = "IllegalStateException", expect = ACCEPTABLE, desc = "Closing ends the wait.")
  @State
  public static class CounterAgainstClose {
    private final Race race = new Race();

    @Actor
    public void await(L_Result result) {
      result.r1 = race.play(() -> race.counter.await(1, Race.LONG));
    }

    @Actor
    public void close() {
      race.finishAfter(race.counter::close);
    }
  }

  @JCStressTest
  @Outcome(
      id = "REACHED, COMPLETED",
      expect = ACCEPTABLE,
      desc = "A driver that leaves passes its role on.")
  @State
  public static class DriverLeaves {
    private final Race race = new Race();
    private final Counter go = race.domain.openCounter();

    public DriverLeaves() {
      race.openEndpoint();
    }

    @Actor
    public void awaitThenPost(LL_Result result) {
      result.r1 =
          race.play(
              () -> {
                Counter.Result reached = go.await(1, Race.LONG);
                race.sendToSelf();
                return reached;
              });
    }

    @Actor
    public void addThenAwait(LL_Result result) {
      go.add(1);
      result.r2 = race.play(() -> race.queue.await(Completion.create(), Race.LONG));
    }
  }
}
