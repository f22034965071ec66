package io.jfabric.testkit.check;

import io.jfabric.Job;
import io.jfabric.core.observe.Policy;
import io.jfabric.sim.observe.Quiescence;
import io.jfabric.tools.watch.Listener;
import io.jfabric.tools.watch.Site;
import java.util.Collection;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Makes the choices of one run in place of its seed. */
public interface Controller extends Listener {
  /** Gives it the virtual clock, and the calling thread's place in the user's code. */
  void begin(LongSupplier nanos, Supplier<Site> here);

  Quiescence quiescence();

  /** The policy of a domain that a rank is opening. */
  Policy policy(int rank);

  /** The calling thread is about to run a rank's program. */
  void enter(Job job);

  /** A fault has struck, and killed these ranks. */
  void faulted(Collection<Integer> killed);

  void ended();

  /**
   * Afterwards: false if the run was cut short, so that its outcome and its output mean nothing.
   */
  boolean isValid();

  /** Afterwards: whether an earlier run has printed the same. */
  boolean repeats();
}
