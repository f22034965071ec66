package io.jfabric.core.observe;

import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;

/** A remote read, write or atomic, as {@link Steering} needs it. */
public interface AccessView extends OperationView {
  long key();

  long remoteOffset();

  /** An atomic. */
  interface OfAtomic extends AccessView {
    AtomicOperator operator();

    AtomicType type();

    boolean fetches();

    /** For one that fetches and has succeeded: whether its target differs from what it fetched. */
    boolean changedTarget();
  }
}
