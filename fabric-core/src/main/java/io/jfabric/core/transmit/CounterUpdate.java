package io.jfabric.core.transmit;

import static java.util.Objects.requireNonNull;

import io.jfabric.core.completion.CoreCounter;
import io.jfabric.core.peer.Transmit;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import org.jspecify.annotations.Nullable;

/** A posted change to a counter. It is always deferred, and never has a channel. */
final class CounterUpdate extends Transmit {
  private Verb verb = Verb.ADD_TO_COUNTER;
  private long operand;
  private @Nullable CoreCounter counter;

  CounterUpdate(Tracker tracker) {
    super(tracker);
  }

  void describe(OperationDescriptor post, CoreCounter updated) {
    describe(post.flags, post.tag, post.context, post.label);
    verb = requireNonNull(post.verb);
    operand = post.counterOperand;
    counter = updated;
    updated.retain();
  }

  @Override
  protected boolean tryStart() {
    requireNonNull(counter).apply(verb, operand);
    end(null);
    return true;
  }

  @Override
  public void detach() {}

  @Override
  public void clear() {
    requireNonNull(counter).releaseUse();
    counter = null;
    super.clear();
  }

  @Override
  public int completionFlags() {
    return 0;
  }

  @Override
  public Verb verb() {
    return verb;
  }

  @Override
  public String toString() {
    return "update of a counter";
  }
}
