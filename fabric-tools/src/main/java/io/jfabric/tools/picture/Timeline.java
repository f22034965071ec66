package io.jfabric.tools.picture;

import io.jfabric.tools.watch.Post;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The spans and messages of the lowest ranks, until it is full. */
final class Timeline {
  enum Activity {
    COMPUTING,
    WAITING
  }

  /** The peer is who ended a wait, or {@link Post#ANY}. */
  record Span(
      int rank, int thread, Activity activity, String name, int peer, long start, long end) {}

  record Message(int from, int to, String name, long bytes, long start, long end) {}

  final int ranks;
  final List<Span> spans = new ArrayList<>();
  final List<Message> messages = new ArrayList<>();

  /** From when on nothing more was kept. */
  long fullAtNanos = Long.MAX_VALUE;

  private final int capacity;
  private final Map<String, String> names = new HashMap<>();

  Timeline(int ranks, int capacity) {
    this.ranks = ranks;
    this.capacity = capacity;
  }

  boolean isFull() {
    return fullAtNanos != Long.MAX_VALUE;
  }

  void span(
      int rank,
      int thread,
      Activity activity,
      Supplier<String> name,
      int peer,
      long start,
      long end) {
    if (rank < ranks && hasRoom(end)) {
      spans.add(new Span(rank, thread, activity, shared(name), peer, start, end));
    }
  }

  void message(Post post, int from, int to, long end) {
    if (from < ranks && to < ranks && hasRoom(end)) {
      messages.add(new Message(from, to, shared(post::name), post.bytes, post.nanos, end));
    }
  }

  private boolean hasRoom(long nanos) {
    if (!isFull() && spans.size() + messages.size() >= capacity) {
      fullAtNanos = nanos;
    }
    return !isFull();
  }

  private String shared(Supplier<String> name) {
    return names.computeIfAbsent(name.get(), text -> text);
  }
}
