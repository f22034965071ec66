package io.jfabric.core.observe;

import io.jfabric.Address;
import org.jspecify.annotations.Nullable;

/** Is shown one moment of a domain, under its lock. It must not call the fabric or keep a view. */
public interface Inspector {
  /**
   * A thread is in a wait.
   *
   * @param label from {@link io.jfabric.DomainTools#labelWaits}
   * @param sinceNanos when the wait began, by the scheduler's clock
   * @param timed whether the wait has a time limit
   * @param asleep false if the thread has been woken, or polls, or runs a callback
   */
  void waiting(
      Thread thread, @Nullable Object label, long sinceNanos, boolean timed, boolean asleep);

  /** The calls that follow are about this endpoint. */
  void endpoint(Address address);

  /**
   * A link that has not ended.
   *
   * @param traffic grows with whatever arrives
   * @param idle whether it is connected and has nothing waiting to go out
   */
  void link(Address peer, long messagesSent, long messagesArrived, long traffic, boolean idle);

  /**
   * An operation that has not ended.
   *
   * @param unmatched whether all that it waits for is a matching send or receive
   */
  void pending(OperationView operation, boolean unmatched);

  /** A message has found no receive. If it is a rendezvous, its send is still pending. */
  void unexpected(MessageView message, boolean rendezvous);

  /** A sentence about a limit that holds operations back. */
  void limitReached(String sentence);

  /** A timer, a progress source or a handler may act without any message. */
  void hasOwnWork();

  /** A region or a listener lets any process that knows an address end a wait. */
  void isOpenToOthers();
}
