package io.jfabric.testkit.conformance;

import io.jfabric.Completion;
import io.jfabric.CompletionFlag;
import io.jfabric.Event;
import io.jfabric.Peer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The completions and events that were read and that no expectation has taken yet, oldest first.
 */
final class Pending {
  private final List<Item> items = new ArrayList<>();

  enum Kind {
    DONE,
    ERROR,
    RELEASED;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  sealed interface Item {
    Named.Part queue();
  }

  /** A copy of a completion. The error is a name and a sentence, both empty for a success. */
  record Entry(
      Named.Part queue,
      Kind kind,
      Named.@Nullable Context context,
      Set<CompletionFlag> flags,
      long length,
      long overflowLength,
      long offset,
      long tag,
      long data,
      @Nullable Peer source,
      String error,
      String errorMessage)
      implements Item {
    @Override
    public String toString() {
      String head = kind.word() + " " + queue + " " + (context == null ? "-" : context);
      if (kind == Kind.RELEASED) {
        return head;
      }
      String flagWords =
          Vocabulary.COMPLETION_FLAGS.words().entrySet().stream()
              .filter(word -> flags.contains(word.getValue()))
              .map(Map.Entry::getKey)
              .sorted()
              .collect(Collectors.joining(","));
      return head
          + " flags="
          + flagWords
          + " len="
          + length
          + (kind == Kind.ERROR ? " err=" + error + " (" + errorMessage + ")" : "");
    }
  }

  record Happening(Named.Part queue, Event event) implements Item {
    @Override
    public String toString() {
      return "event " + queue.owner() + " " + event.kind() + " (" + event.message() + ")";
    }
  }

  int size() {
    return items.size();
  }

  void add(Named.Events queue, Event event) {
    items.add(new Happening(queue, event));
  }

  void add(Named.Completions queue, Completion entry) {
    Named.Context context = entry.context() instanceof Named.Context posted ? posted : null;
    if (context != entry.context()) {
      throw Stop.failed(queue + " gave a context that was never posted");
    }
    if (context != null && context.isReleased()) {
      throw Stop.failed(queue + " gave an entry for " + context + " after releasing it");
    }
    Kind kind =
        entry.failed()
            ? Kind.ERROR
            : entry.has(CompletionFlag.MULTI_RECEIVE) ? Kind.RELEASED : Kind.DONE;
    if (kind == Kind.RELEASED && context != null) {
      context.markReleased();
    }
    Set<CompletionFlag> flags = EnumSet.allOf(CompletionFlag.class);
    flags.removeIf(flag -> !entry.has(flag));
    items.add(
        new Entry(
            queue,
            kind,
            context,
            flags,
            entry.length(),
            entry.overflowLength(),
            entry.offset(),
            entry.tag(),
            entry.data(),
            entry.peer(),
            entry.failed() ? entry.error().name() : "",
            entry.errorMessage()));
  }

  /** Waits for an item of the queue that the test selects, and takes the oldest. */
  <T extends Item> T take(
      Rounds rounds, Named.Part queue, Class<T> type, Predicate<T> selects, String what)
      throws InterruptedException {
    Predicate<Item> wanted = item -> item.queue() == queue && selects.test(type.cast(item));
    if (!rounds.await(() -> indexOf(wanted) >= 0)) {
      throw Stop.failed(
          queue
              + " gave no "
              + what
              + " within "
              + Rounds.PATIENCE
              + "; "
              + (items.isEmpty()
                  ? "nothing is pending"
                  : "the oldest pending is " + items.getFirst()));
    }
    return type.cast(items.remove(indexOf(wanted)));
  }

  void requireNone(Predicate<Named.Owner> checked, String when) {
    int index = indexOf(item -> checked.test(item.queue().owner()));
    if (index >= 0) {
      throw Stop.failed("expected nothing " + when + ", got " + items.get(index));
    }
  }

  private int indexOf(Predicate<Item> test) {
    for (int i = 0; i < items.size(); i++) {
      if (test.test(items.get(i))) {
        return i;
      }
    }
    return -1;
  }
}
