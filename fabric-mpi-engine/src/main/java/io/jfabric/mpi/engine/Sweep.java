package io.jfabric.mpi.engine;

import io.jfabric.Completion;
import io.jfabric.InPlaceCompletion;
import io.jfabric.Peer;
import java.util.ArrayList;
import java.util.List;

/** Drops the messages that nobody has received by {@code Finalize}, and describes them. */
final class Sweep {
  private Sweep() {}

  /** Call it under the guard. */
  static List<String> discardAll(Posts posts, TagFormat tags) {
    List<String> found = new ArrayList<>();
    InPlaceCompletion entry = InPlaceCompletion.create().label("MPI_Finalize");
    while (true) {
      // A peek that does not wait is over within its post.
      posts.operation().receive(Peer.ANY).tag(0).ignore(-1).peek().discard();
      posts.post(entry);
      if (entry.failed()) {
        return found;
      }
      // Another job may say goodbye at any time.
      if (tags.trafficOf(entry.tag()) != Traffic.BRIDGE) {
        found.add(describe(entry, tags));
      }
    }
  }

  private static String describe(Completion entry, TagFormat tags) {
    return "a message of "
        + entry.length()
        + " bytes (source "
        + tags.sourceOf(entry)
        + ", "
        + tags.describe(entry.tag())
        + ")";
  }
}
