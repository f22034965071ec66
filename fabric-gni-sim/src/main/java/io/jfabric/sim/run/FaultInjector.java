package io.jfabric.sim.run;

import io.jfabric.sim.Fault;
import io.jfabric.sim.FaultScript;
import io.jfabric.sim.engine.Event;
import io.jfabric.sim.engine.Picos;
import io.jfabric.sim.nic.Obstacles;
import java.util.function.Predicate;

/** Hands each fault to the part of the machine that it strikes. */
final class FaultInjector {
  private final World world;

  FaultInjector(World world) {
    this.world = world;
  }

  void schedule(FaultScript script, Predicate<Fault> isDrawn) {
    for (FaultScript.Step step : script.steps()) {
      Fault fault = step.fault();
      fault.ranks().forEach(world.placement::checked);
      if (isDrawn.test(fault) && lacksItsLink(fault)) {
        continue;
      }
      checkLink(fault);
      world.engine.schedule(
          Event.of(fault.hashCode(), () -> strike(fault)),
          Picos.of(step.time()),
          Event.Role.SCRIPT);
    }
  }

  void inject(Fault fault) {
    fault.ranks().forEach(world.placement::checked);
    world.change(
        () -> {
          checkLink(fault);
          boolean inTurn = world.threads.hasTurn();
          if (inTurn) {
            world.threads.compute(0); // What the rank did before must not be struck.
          }
          strike(fault);
          if (inTurn) {
            world.threads.checkAlive();
          }
        });
  }

  private void strike(Fault fault) {
    world.engine.instruments().faulted(fault.toString(), Picos.toNanos(world.engine.nowPicos()));
    Obstacles obstacles = world.hardware.obstacles();
    int from = fault.ranks().isEmpty() ? 0 : fault.ranks().getFirst();
    int to = fault.ranks().isEmpty() ? 0 : fault.ranks().getLast();
    switch (fault.kind()) {
      case DELAY -> obstacles.delay(from, to, Picos.ofNanos(fault.amount()));
      case HOLD -> obstacles.hold(from, to);
      case RELEASE -> obstacles.release(from, to);
      case TRANSACTION_ERRORS -> obstacles.spoil(from, to, (int) fault.amount());
      case SLOW_LINK ->
          world.network.slowLink(world.nodeOf(from), world.nodeOf(to), (double) fault.amount());
      case FAIL_LINK -> world.network.failLink(world.nodeOf(from), world.nodeOf(to));
      case PARTITION -> obstacles.partition(fault.ranks());
      case REPAIR -> {
        obstacles.repair();
        world.network.repair();
      }
      case PAUSE -> world.lifecycle.pause(world.life(from).process());
      case RESUME -> resume(world.life(from));
      case KILL -> kill(world.life(from));
      case RESTART -> restart(from);
    }
  }

  private void checkLink(Fault fault) {
    if (lacksItsLink(fault)) {
      throw new IllegalArgumentException(
          "cannot "
              + fault
              + ": those ranks share a router, so no link is between them; place them farther apart");
    }
  }

  private boolean lacksItsLink(Fault fault) {
    return (fault.kind() == Fault.Kind.SLOW_LINK || fault.kind() == Fault.Kind.FAIL_LINK)
        && world.network.hops(
                world.nodeOf(fault.ranks().getFirst()), world.nodeOf(fault.ranks().getLast()))
            == 0;
  }

  private void resume(Life life) {
    world.lifecycle.resume(life.process());
    life.host().nudge();
  }

  private void kill(Life life) {
    world.lifecycle.end(life.process());
    life.host().kill();
    Run run = world.running();
    if (run != null) {
      run.killed(life.rank());
    }
  }

  private void restart(int rank) {
    kill(world.life(rank));
    Life next = world.nextLife(rank);
    Run run = world.running();
    if (run != null) {
      run.start(next);
    }
  }
}
