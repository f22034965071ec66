package io.jfabric.mpi.comm;

import org.jspecify.annotations.Nullable;

/** What the engine needs of the API above it, which provides this as a service. */
public interface Binding {
  /** The exception that the API throws for an error. */
  Exception exceptionOf(MpiError error);

  /** The error behind one of the API's exceptions; null for any other. */
  @Nullable MpiError errorOf(Exception exception);

  /**
   * Whether programs of this API count on a nonblocking send to read its buffer only as it starts,
   * and on a nonblocking receive to write its buffer only as its request is completed.
   */
  default boolean stagesNonblockingCalls() {
    return false;
  }

  /**
   * The binding on the class path or the module path.
   *
   * @throws IllegalStateException unless there is exactly one
   */
  static Binding installed() {
    return InstalledBinding.get();
  }
}
