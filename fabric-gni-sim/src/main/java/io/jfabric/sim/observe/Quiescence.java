package io.jfabric.sim.observe;

/**
 * A tool that acts whenever a run has come to rest: nothing is on its way, and every thread waits,
 * sleeps or polls in vain. It is called between events, and may call into any rank's domain.
 */
public interface Quiescence {
  /** The answer of a tool that has nothing to do. */
  int PASS = -1;

  /** The answer that ends the run, as a deadlock does. */
  int STOP = -2;

  /** What would happen next without the tool. */
  enum Outlook {
    NOTHING,
    /** Only polls and time-outs. */
    WAITING,
    /** The end of a sleep or a computation, or a scripted fault. */
    WORK,
    /** The run is not at rest, but a time-out is due or it has not rested for long. */
    UNSETTLED
  }

  /** Returns the rank that the tool has acted on, or {@link #PASS} or {@link #STOP}. */
  int act(Outlook outlook);

  /** The next event comes from the passing of time, and not from the tool's last action. */
  void timerFires();
}
