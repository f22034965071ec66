package io.jfabric.testkit.check;

import io.jfabric.core.observe.OperationView;
import io.jfabric.internal.Verb;
import io.jfabric.tools.misuse.Contents;
import io.jfabric.tools.watch.Listener;
import io.jfabric.tools.watch.Post;
import io.jfabric.tools.watch.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;

/** Every post of a run with a fingerprint of its data, to hold against another run's. */
final class PostLog implements Listener {
  private record Entry(Post post, OptionalLong contents) {
    boolean postsLike(Entry other) {
      Post that = other.post;
      return post.rank == that.rank
          && post.verb == that.verb
          && post.peer == that.peer
          && post.tag == that.tag
          && post.bytes == that.bytes
          && post.nanos == that.nanos;
    }

    @Override
    public String toString() {
      return "rank " + post.rank + " at " + Words.time(post.nanos) + ": " + post;
    }
  }

  private final Contents contents = new Contents();
  private final List<Entry> entries = new ArrayList<>();

  @Override
  public void posted(Post post, OperationView view) {
    boolean carriesData = post.verb != Verb.RECEIVE && post.verb != Verb.READ;
    entries.add(
        new Entry(post, carriesData ? contents.hash(view.payload()) : OptionalLong.empty()));
  }

  /** Describes the first post in which a second run differs. */
  Optional<String> firstDifference(PostLog second) {
    for (int index = 0; index < Math.max(entries.size(), second.entries.size()); index++) {
      Entry one = index < entries.size() ? entries.get(index) : null;
      Entry two = index < second.entries.size() ? second.entries.get(index) : null;
      String where = "The first event that differs is operation " + (index + 1);
      if (one == null || two == null || !one.postsLike(two)) {
        return Optional.of(
            "%s:\n  first run:  %s\n  second run: %s"
                .formatted(where, Objects.toString(one, "none"), Objects.toString(two, "none")));
      }
      if (!one.contents.equals(two.contents)) {
        return Optional.of(where + ", which carries other data:\n  " + one);
      }
    }
    return Optional.empty();
  }
}
