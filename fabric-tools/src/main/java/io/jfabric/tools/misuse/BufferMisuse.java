package io.jfabric.tools.misuse;

import static java.util.Objects.requireNonNull;

import io.jfabric.core.observe.OperationView;
import io.jfabric.internal.Buffers;
import io.jfabric.internal.Verb;
import io.jfabric.tools.watch.Listener;
import io.jfabric.tools.watch.Post;
import io.jfabric.tools.watch.Site;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Finds buffers that change in flight, and receive buffers that overlap. */
public final class BufferMisuse implements Listener {
  /** A large buffer often takes short messages, so only its start is watched. */
  private static final long MAX_RECEIVE_BYTES = 256 << 10;

  /** An array, or a rank's native memory. Arrays are equal only to themselves. */
  private record Memory(int rank, Optional<Object> array) {}

  private record Range(Memory memory, long start, long end, Post post) {}

  private final Findings findings;
  private final Supplier<Site> here;
  private final Contents contents = new Contents();
  private final Map<Post, Long> hashes = new HashMap<>();
  private final Map<Post, List<Range>> rangesByPost = new HashMap<>();

  /** The ranges that are yet to be filled, by their starts. They never overlap. */
  private final Map<Memory, NavigableMap<Long, Range>> claimed = new HashMap<>();

  public BufferMisuse(Findings findings, Supplier<Site> here) {
    this.findings = findings;
    this.here = here;
  }

  @Override
  public void posted(Post post, OperationView view) {
    Buffers buffers = view.buffers();
    if (view.isDeferred() || buffers.totalBytes() == 0) {
      return;
    }
    if (post.verb == Verb.SEND || post.verb == Verb.WRITE) {
      contents.hash(buffers).ifPresent(hash -> hashes.put(post, hash));
    } else if (post.verb == Verb.RECEIVE || post.verb == Verb.READ) {
      if (post.verb == Verb.RECEIVE && !post.envelope.internal()) {
        contents.hash(buffers, MAX_RECEIVE_BYTES).ifPresent(hash -> hashes.put(post, hash));
      }
      for (int part = 0; part < buffers.parts(); part++) {
        MemorySegment segment = buffers.segment(part);
        long start = segment.address() + buffers.offset(part);
        Memory memory = new Memory(post.rank, segment.heapBase());
        if (buffers.length(part) > 0) {
          claim(new Range(memory, start, start + buffers.length(part), post));
        }
      }
    }
  }

  @Override
  public void filling(Post receive, OperationView view) {
    Long before = hashes.remove(receive);
    if (before != null
        && contents.hash(view.buffers(), MAX_RECEIVE_BYTES).orElse(before) != before) {
      findings.error(
          receive.rank,
          () -> "the buffer of " + receive + " was written while the receive was pending");
    }
  }

  @Override
  public void completed(Post post, OperationView view, boolean succeeded, long nanos) {
    Long before = post.verb == Verb.RECEIVE ? null : hashes.get(post);
    OptionalLong after =
        before != null && succeeded ? contents.hash(view.buffers()) : OptionalLong.empty();
    if (after.isPresent() && !Objects.equals(before, after.getAsLong())) {
      findings.error(
          post.rank,
          () ->
              "the buffer of "
                  + post
                  + " was changed in flight, before it completed at "
                  + here.get().in(post.thread.isAlive() ? post.thread : Thread.currentThread()));
    }
    dropped(post);
  }

  @Override
  public void dropped(Post post) {
    hashes.remove(post);
    for (Range range : Objects.requireNonNullElse(rangesByPost.remove(post), List.<Range>of())) {
      NavigableMap<Long, Range> ranges = requireNonNull(claimed.get(range.memory));
      ranges.remove(range.start);
      if (ranges.isEmpty()) {
        claimed.remove(range.memory);
      }
    }
  }

  private void claim(Range range) {
    NavigableMap<Long, Range> ranges = claimed.computeIfAbsent(range.memory, _ -> new TreeMap<>());
    Map.Entry<Long, Range> below = ranges.lowerEntry(range.end);
    if (below == null || below.getValue().end <= range.start) {
      ranges.put(range.start, range);
      rangesByPost.computeIfAbsent(range.post, _ -> new ArrayList<>(1)).add(range);
      return;
    }
    Range other = below.getValue();
    hashes.remove(range.post); // Each would seem to be written by the program.
    hashes.remove(other.post);
    long bytes = Math.min(range.end, other.end) - Math.max(range.start, other.start);
    findings.error(
        range.post.rank,
        () ->
            "the buffer of %s overlaps, by %s bytes, that of the pending %s"
                .formatted(range.post, bytes, other.post));
  }
}
