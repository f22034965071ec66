package io.jfabric.core.collect;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A first-in, first-out list of nodes that their items own, so that any one leaves in O(1). */
public class Chain<T> {
  private @Nullable Node<T> first;
  private @Nullable Node<T> last;

  public Chain() {}

  public final boolean isEmpty() {
    return first == null;
  }

  public final @Nullable Node<T> firstNode() {
    return first;
  }

  public final @Nullable T first() {
    return first == null ? null : first.item;
  }

  /** Appends a node that is in no chain. */
  public final void addLast(Node<T> node) {
    node.chain = this;
    if (last == null) {
      first = node;
    } else {
      node.previous = last;
      last.next = node;
    }
    last = node;
  }

  /** A copy of the items, for the rare walks that change the chain as they go. */
  public final List<T> toList() {
    List<T> items = new ArrayList<>();
    for (Node<T> node = first; node != null; node = node.next) {
      items.add(node.item);
    }
    return items;
  }

  /** An item's place in one chain at a time. */
  public static final class Node<T> {
    private final T item;
    private @Nullable Chain<T> chain;
    private @Nullable Node<T> previous;
    private @Nullable Node<T> next;

    public Node(T item) {
      this.item = item;
    }

    public T item() {
      return item;
    }

    public @Nullable Node<T> next() {
      return next;
    }

    public boolean isLinked() {
      return chain != null;
    }

    /** Leaves the chain, if it is in one. */
    public void unlink() {
      if (chain == null) {
        return;
      }
      if (previous == null) {
        chain.first = next;
      } else {
        previous.next = next;
      }
      if (next == null) {
        chain.last = previous;
      } else {
        next.previous = previous;
      }
      chain = null;
      previous = next = null;
    }
  }
}
