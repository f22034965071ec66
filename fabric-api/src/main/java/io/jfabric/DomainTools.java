package io.jfabric;

import org.jspecify.annotations.Nullable;

/**
 * How a library such as MPI works with the tools that watch a domain: hang reports, checks and
 * profiles. A program has no need of it. Threads are as for the {@link Domain}.
 */
public interface DomainTools {
  /**
   * Says what the waits that follow are for, in a layer's own terms such as {@code "MPI_Barrier"}.
   * Stall warnings and checking tools show its {@code toString()}; null clears it. Under {@link
   * Threading#SAFE} it labels the calling thread's waits, in every such domain; under {@link
   * Threading#DOMAIN}, this domain's waits on any thread.
   */
  void labelWaits(@Nullable Object label);

  /** Tells the tools what a library's tags mean, before it posts anything in this domain. */
  default void describeLayer(Layer layer) {}

  /**
   * Whether a checking tool asks a layer to keep the data of a non-blocking receive from the
   * program until that has waited for it.
   */
  default boolean withholdsReceives() {
    return false;
  }

  /** Whether a checking tool watches, so that a layer's costly checks are worth making. */
  boolean isObserved();

  /**
   * Whether a small send may complete before it is matched. False only where a checking tool
   * forbids it; a layer must then not inject, since that would hide the wait.
   */
  boolean buffersSends();

  /**
   * Reports misuse that a layer has found: to the checking tool if one watches, which fails the
   * run, else to the log.
   */
  void report(String finding);

  /** As {@link #report}, for what is legal but untidy. It fails no run. */
  void warn(String finding);
}
