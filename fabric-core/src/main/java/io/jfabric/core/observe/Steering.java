package io.jfabric.core.observe;

import io.jfabric.Endpoint;
import java.util.concurrent.Executor;

/**
 * Takes over the order of one domain's matches, send completions and remote accesses, each of which
 * then waits until the tool lets it happen. Called under the domain's lock, after the {@link
 * Observer}, which tells of the operations that end in another way.
 */
public interface Steering {
  /** What the tool cannot order. */
  enum Bypass {
    /** A datagram takes a posted receive on arrival, or is dropped. */
    DATAGRAM,
    /** A send is too long to be buffered. */
    RENDEZVOUS,
    /** An atomic has to follow earlier frames. */
    ORDERED_ATOMIC
  }

  /** The receives and messages of one queue, which only the tool brings together. */
  interface Queue {
    /**
     * Gives a waiting message to a posted receive that takes it, or shows it to a peek.
     *
     * @return false if the receive failed instead, and the message is still there
     */
    boolean match(ReceiveView receive, MessageView message);

    /** Ends a peek that does not wait, as if there were no message. */
    void refuse(ReceiveView peek);
  }

  /**
   * The domain has opened.
   *
   * @param domain takes the lock for an action from outside these calls, and then wakes the waits
   */
  void opened(Executor domain);

  /** A receive or peek is posted. The tool may answer at once. */
  void posted(Queue queue, ReceiveView receive);

  /** A message waits. Its view is valid until it is matched or {@link #dropped}. */
  void arrived(Queue queue, Endpoint endpoint, MessageView message);

  /** A waiting or claimed message is gone. */
  void dropped(Queue queue, MessageView message);

  /** A send has succeeded. Returns true to report that only when the tool runs the action. */
  boolean holdsCompletion(OperationView send, Runnable complete);

  /** A remote access counts as in flight, but starts only when the tool runs the action. */
  void hold(AccessView access, Runnable start);

  void bypassed(Bypass how);
}
