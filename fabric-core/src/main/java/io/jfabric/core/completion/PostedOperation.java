package io.jfabric.core.completion;

import io.jfabric.core.collect.Pool;
import io.jfabric.core.observe.OperationView;
import io.jfabric.internal.InPlaceEntry;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operation from its post to its completion. Pooled: nothing may hold one past that. */
public abstract class PostedOperation extends Pool.Item implements OperationView {

  /** The flags of {@link OperationDescriptor}. */
  private int flags;

  private long tag;
  private long postNumber;
  private @Nullable Object context;
  private @Nullable Object label;

  /** The caller's entry, which takes the completion in place of the queue. */
  private @Nullable InPlaceEntry entry;

  /** Whether it ends in the queue after all, and its entry only names it. */
  private boolean redirected;

  protected PostedOperation() {}

  /** Takes what every post has. Only a reference that is there is stored, to spare a barrier. */
  protected final void describe(
      int flags, long tag, @Nullable Object context, @Nullable Object label) {
    this.flags = flags;
    this.tag = tag;
    if (context != null) {
      this.context = context;
    }
    if (label != null) {
      this.label = label;
    }
  }

  /** Counts as pending from now on, in the caller's entry too if there is one. */
  public final void accept(long postNumber, @Nullable InPlaceEntry entry) {
    this.postNumber = postNumber;
    if (entry != null) {
      this.entry = entry;
      entry.begin(id(), verb() == Verb.RECEIVE);
    }
  }

  /** Ends in the completion queue after all. The entry stays pending, as its owner's work. */
  public final void reportToQueue(@Nullable Object queueContext) {
    redirected = true;
    context = queueContext;
    flags = (flags & ~OperationDescriptor.NO_COMPLETION) | OperationDescriptor.COMPLETION;
  }

  /** Lets go of what belongs to the application, and then publishes the caller's entry. */
  public void clear() {
    // Even storing null costs a collector barrier.
    if (context != null || label != null) {
      context = null;
      label = null;
    }
    InPlaceEntry filled = entry;
    if (filled != null) {
      entry = null;
      if (redirected) {
        redirected = false;
      } else {
        filled.finish();
      }
    }
  }

  /** Once this is false, it stays so. */
  public abstract boolean isCancellable();

  /** Ends an operation that {@link #isCancellable}, now or once its peer agrees. */
  public abstract void cancel();

  /** Ends the operation at once without the peer's help, and frees its buffers. */
  public abstract void abandon();

  public final int flags() {
    return flags;
  }

  public final boolean has(int anyOf) {
    return (flags & anyOf) != 0;
  }

  /** Its place in the order of posting. */
  public final long postNumber() {
    return postNumber;
  }

  /** The entry that it is to end in, if any. */
  public final @Nullable InPlaceEntry entry() {
    return redirected ? null : entry;
  }

  public final boolean wasPostedWith(InPlaceEntry other) {
    return entry == other;
  }

  @Override
  public final boolean isTagged() {
    return has(OperationDescriptor.TAGGED);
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
    return label == null && entry != null ? entry.label : label;
  }

  public static <T extends PostedOperation> List<T> oldestFirst(List<T> operations) {
    operations.sort((one, other) -> Long.compare(one.postNumber(), other.postNumber()));
    return operations;
  }
}
