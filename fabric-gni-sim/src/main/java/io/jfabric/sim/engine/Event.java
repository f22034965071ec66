package io.jfabric.sim.engine;

/** Something that happens at a virtual time. It may be scheduled again once it has fired. */
public abstract class Event {
  /** Why an event is pending, which tells a machine at work from one that only waits. */
  public enum Role {
    /** Something is on its way through a NIC or the network. */
    TRAFFIC,
    /** A thread will go on, whatever else happens. */
    THREAD,
    /** A thread will give up waiting. */
    TIMEOUT,
    /** A thread will poll again. */
    POLL,
    /** A scripted fault will strike. */
    SCRIPT
  }

  static final int NOT_QUEUED = -1;

  int slot = NOT_QUEUED;
  Role role = Role.TRAFFIC;

  protected Event() {}

  protected abstract void fire();

  /** What the digest takes from this event. It must be the same in every JVM. */
  protected abstract long fingerprint();

  /** An event for the rare cases in which allocating one does not matter. */
  public static Event of(long fingerprint, Runnable action) {
    return new Event() {
      @Override
      protected void fire() {
        action.run();
      }

      @Override
      protected long fingerprint() {
        return fingerprint;
      }
    };
  }
}
