package io.jfabric;

/** A completion queue, event queue or counter. */
public interface Waitable extends AutoCloseable {
  /** What reading or waiting on this object runs. */
  ProgressSet progressSet();

  /**
   * Closes the object ({@code fi_close}) and ends the waits on it.
   *
   * @throws FabricException with {@link ErrorCode#EBUSY}, naming them, while other objects use it
   */
  @Override
  void close();
}
