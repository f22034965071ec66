package io.jfabric.choice;

import io.jfabric.Job;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the choices that one rank's layer leaves open: which requests a wait or a test reports, and
 * who gets a lock next. A label's {@code toString()} names the call for people.
 */
public interface Chooser {
  /** How many of its requests a call reports. */
  enum Quantity {
    ONE,
    SOME,
    ALL
  }

  /** One start of a request. */
  interface Ticket {
    /** The program has been told that it is done. */
    void completed();

    /** The program has given it up, and nobody may ask any more whether it is done. */
    void freed();

    void cancelling();
  }

  /** The rank's chooser, which its job keeps. */
  record Slot(@Nullable Chooser chooser) {}

  /** The chooser of a rank that is being explored, and else null. */
  static @Nullable Chooser of(Job job) {
    return job.local(Slot.class, () -> new Slot(null)).chooser();
  }

  /**
   * The domain that the rank has just opened is the layer's, which reveals the order of its
   * completions only by {@link #report}.
   *
   * @param waits blocks the caller, under a label, until a condition holds
   */
  void adoptLatestDomain(BiConsumer<BooleanSupplier, Object> waits);

  Ticket started(BooleanSupplier isDone);

  /**
   * Gives the indices of the requests to report, all of which are done. A null is no request.
   *
   * @param waits false if the answer may be none
   */
  BitSet report(
      List<? extends @Nullable Ticket> requests, Quantity quantity, boolean waits, Object label);

  /**
   * Whether the calling thread's tests fail because they must, so that its next should take time.
   */
  boolean pollsInVain();

  /** Returns once the caller holds the lock, which is the same for equal keys on all ranks. */
  void lock(Object key, boolean exclusive, Object label);

  void unlock(Object key);
}
