package io.jfabric;

/**
 * A completion queue, event queue or counter.
 *
 * <p>Any thread may call, unless the domain has {@link Threading#DOMAIN}: the caller then
 * serialises all calls on it and its objects.
 */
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
