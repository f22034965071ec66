package io.jfabric.sim.engine;

import io.jfabric.sim.engine.Event.Role;
import io.jfabric.sim.engine.Strand.State;
import io.jfabric.sim.observe.Quiescence;
import io.jfabric.sim.observe.Quiescence.Outlook;

/** Finds the moments at which a run is at rest, and gives them to a tool. */
final class QuiescenceDetector {
  /** After so many empty polls in a row, a thread counts as waiting. */
  private static final int SETTLED_POLLS = 32;

  /** Traffic that never ends must not starve the tool. */
  private static final int MAX_EVENTS_BETWEEN_OFFERS = 10_000;

  private final Engine engine;
  private final Turns turns;
  private final Quiescence tool;
  private final Runnable stop;
  private int eventsSinceOffer;

  QuiescenceDetector(Engine engine, Turns turns, Quiescence tool, Runnable stop) {
    this.engine = engine;
    this.turns = turns;
    this.tool = tool;
    this.stop = stop;
  }

  /**
   * Comes before each event. Returns true if the tool has acted, so that the next may be another.
   */
  boolean offer() {
    Event next = engine.nextEvent();
    Role role = next == null ? null : next.role();
    boolean timesOut =
        role == Role.TIMEOUT && next instanceof Strand strand && strand.state() == State.WAITING;
    Outlook outlook = outlook();
    if (outlook != Outlook.UNSETTLED
        || timesOut
        || ++eventsSinceOffer > MAX_EVENTS_BETWEEN_OFFERS) {
      eventsSinceOffer = 0;
      int rank = tool.act(outlook);
      if (rank == Quiescence.STOP) {
        stop.run();
        return true;
      }
      if (rank != Quiescence.PASS) {
        wakePollers(rank);
        return true;
      }
    }
    if (role == Role.SLEEP || role == Role.TIMEOUT || role == Role.SCRIPT) {
      tool.timerFires();
    }
    return false;
  }

  private Outlook outlook() {
    if (engine.pending(Role.TRAFFIC) + engine.pending(Role.THREAD) > 0) {
      return Outlook.UNSETTLED;
    }
    if (engine.nextEvent() == null) {
      return Outlook.NOTHING;
    }
    boolean works = engine.pending(Role.SCRIPT) > 0;
    for (Strand strand : turns.strands) {
      if (strand.isPending() && strand.emptyPolls < SETTLED_POLLS) {
        if (strand.state() == State.POLLING) {
          return Outlook.UNSETTLED;
        }
        works |= strand.role() == Role.SLEEP;
      }
    }
    return works ? Outlook.WORK : Outlook.WAITING;
  }

  private void wakePollers(int rank) {
    for (Strand strand : turns.strands) {
      if (strand.rank() == rank) {
        strand.emptyPolls = 0;
        if (strand.state() == State.POLLING) {
          turns.wake(strand, engine.nowPicos());
        }
      }
    }
  }
}
