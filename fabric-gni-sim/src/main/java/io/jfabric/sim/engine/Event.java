package io.jfabric.sim.engine;

/** Something that happens at a virtual time. It may be scheduled again once it has fired. */
public abstract class Event {
  /** Why an event is pending, which tells a machine at work from one that only waits. */
  public enum Role {
    /** Something is on its way through a NIC or the network. */
    TRAFFIC,
    /** A thread will go on, whatever else happens. */
    THREAD,
    /** A thread will have slept or computed for long enough. */
    SLEEP,
    /** A thread will give up waiting. */
    TIMEOUT,
    /** A thread will poll again. */
    POLL,
    /** A scripted fault will strike. */
    SCRIPT
  }

  private static final Role[] ROLES = Role.values();

  static final int NOT_QUEUED = -1;

  /** The longest chain of references that {@link #prefetch} follows. */
  static final int PREFETCH_DEPTH = 6;

  int slot = NOT_QUEUED;

  /** When it will fire; {@link Picos#NEVER} if it is not pending. */
  long duePicos = Picos.NEVER;

  // An ordinal, since storing a reference in an old object makes the collector scan around it.
  private byte role;

  protected Event() {}

  public final boolean isPending() {
    return slot != NOT_QUEUED;
  }

  final Role role() {
    return ROLES[role];
  }

  @SuppressWarnings("EnumOrdinal") // It never leaves the object.
  final void setRole(Role next) {
    role = (byte) next.ordinal();
  }

  protected abstract void fire();

  /** What the digest takes from this event. It must be the same in every JVM. */
  protected abstract long fingerprint();

  /**
   * Reads what {@link #fire} will use at a distance of so many references, and returns any sum of
   * it. The ranks of a large job do not fit in the processor's caches. One event's misses come one
   * after another, whereas those of the next few events at one depth can all overlap.
   */
  protected long prefetch(int depth) {
    return 0;
  }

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
