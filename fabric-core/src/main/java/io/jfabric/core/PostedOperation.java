package io.jfabric.core;

import io.jfabric.core.collect.Pool;
import io.jfabric.core.observe.OperationView;
import io.jfabric.internal.Buffers;
import io.jfabric.internal.OperationDescriptor;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operation from its post to its completion. Pooled: nothing may hold one past that. */
abstract class PostedOperation extends Pool.Item implements OperationView {
  final Buffers buffers = new Buffers();

  /** The flags of {@link OperationDescriptor}. */
  int flags;

  long tag;

  /** Its place in the order of posting. */
  long postNumber;

  /** Whether success gets an entry. */
  boolean reports;

  @Nullable Object context;
  @Nullable Object label;

  /** The blocking call that takes the completion in place of the queue. */
  @Nullable OperationWaiter waiter;

  final boolean has(int anyOf) {
    return (flags & anyOf) != 0;
  }

  /** Ends the operation at once without the peer's help, and frees its buffers. */
  abstract void abandon();

  /** Lets go of what belongs to the application. */
  void clear() {
    buffers.clear();
    context = null;
    label = null;
    waiter = null;
  }

  @Override
  public final boolean isTagged() {
    return has(OperationDescriptor.TAGGED);
  }

  @Override
  public final Buffers payload() {
    return buffers;
  }

  @Override
  public final boolean isDeferred() {
    return has(OperationDescriptor.TRIGGER | OperationDescriptor.FENCE);
  }

  @Override
  public final long tag() {
    return tag;
  }

  @Override
  public final @Nullable Object context() {
    return context;
  }

  @Override
  public final @Nullable Object label() {
    return label;
  }

  static <T extends PostedOperation> List<T> oldestFirst(List<T> operations) {
    operations.sort(Comparator.comparingLong(operation -> operation.postNumber));
    return operations;
  }
}
