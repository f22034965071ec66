package io.jfabric.sim.engine;

import io.jfabric.sim.engine.Event.Role;
import io.jfabric.sim.observe.Instruments;
import java.util.SplittableRandom;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The clock, the pending events, the seed's random numbers and the digest of what has happened. */
public final class Engine {
  private final ReentrantLock lock = new ReentrantLock();
  private final EventQueue queue = new EventQueue();
  private final int[] pendingByRole = new int[Role.values().length];
  private final SplittableRandom random;
  private final Instruments instruments;
  private long clockPicos;
  private long digest;
  private long firedEvents;
  private long activity;

  /** Off while the threads of a finished run unwind, in whatever order. */
  boolean recording = true;

  public Engine(long seed, Instruments instruments) {
    this.random = new SplittableRandom(seed);
    this.instruments = instruments;
  }

  public ReentrantLock lock() {
    return lock;
  }

  public Instruments instruments() {
    return instruments;
  }

  /** A stream of its own for each user, so that one's draws do not shift another's. */
  public SplittableRandom splitRandom() {
    return random.split();
  }

  public long nowPicos() {
    return clockPicos;
  }

  public long digest() {
    return digest;
  }

  public long firedEvents() {
    return firedEvents;
  }

  /** Whether anything is on its way, as opposed to scripted for later. */
  public boolean hasTraffic() {
    return pending(Role.TRAFFIC) > 0;
  }

  /** Schedules traffic. */
  public void schedule(Event event, long picos) {
    schedule(event, picos, Role.TRAFFIC);
  }

  /** Schedules an event that is not pending. A time in the past means now. */
  public void schedule(Event event, long picos, Role role) {
    event.setRole(role);
    pendingByRole[role.ordinal()]++;
    queue.add(event, Math.max(picos, clockPicos));
  }

  /** Fires the next event if it is due by the limit, and says whether there was one. */
  public boolean fireNext(long limitPicos) {
    if (queue.size() == 0 || queue.firstPicos() > limitPicos) {
      return false;
    }
    Event event = queue.first();
    clockPicos = queue.firstPicos();
    cancel(event);
    if (event.role() == Role.TRAFFIC || event.role() == Role.SCRIPT) {
      noteActivity();
    }
    if (recording) {
      digest = mix(mix(digest + clockPicos) + event.fingerprint());
      instruments.eventFired(firedEvents++, Picos.toNanos(clockPicos), digest);
    }
    event.fire();
    return true;
  }

  /** Fires what is due by a time, and moves the clock there. */
  public void advanceTo(long picos) {
    while (fireNext(picos)) {}
    clockPicos = Math.max(clockPicos, picos);
  }

  /** Stirs bits, as SplitMix64's output function does. */
  public static long mix(long bits) {
    long mixed = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
    return mixed ^ (mixed >>> 31);
  }

  void cancel(Event event) {
    if (event.isPending()) {
      pendingByRole[event.role().ordinal()]--;
      queue.remove(event);
    }
  }

  void cancelAll() {
    while (queue.size() > 0) {
      cancel(queue.first());
    }
  }

  @Nullable Event nextEvent() {
    return queue.size() == 0 ? null : queue.first();
  }

  @Nullable Role nextRole() {
    return queue.size() == 0 ? null : queue.first().role();
  }

  int pending(Role role) {
    return pendingByRole[role.ordinal()];
  }

  /** A number that changes whenever something happens that a poller could be waiting for. */
  long activity() {
    return activity;
  }

  public void noteActivity() {
    activity++;
  }
}
