package io.jfabric.core.observe;

/** A receive or a peek, as {@link Steering} needs it. */
public interface ReceiveView extends OperationView {
  /** Whether it can still take a message. A multi-receive buffer can after its first. */
  boolean isPosted();

  boolean isPeek();

  /** Whether it is a peek that fails rather than wait. */
  boolean isPoll();

  /** Whether no other receive can have the message afterwards. */
  boolean consumes();

  /** Whether it takes a message that an earlier peek has matched and claimed. */
  boolean takesClaimed();

  /** Whether a blocking call waits for it and for nothing else. */
  boolean isBlocking();
}
