package io.jfabric.mpi.engine;

import io.jfabric.Completion;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Drops the oldest unexpected message, whatever it is, and describes it. */
final class Sweep implements Post, BooleanSupplier {
  private final TagFormat tags;
  private final List<String> found;
  private volatile boolean done;

  Sweep(TagFormat tags, List<String> found) {
    this.tags = tags;
    this.found = found;
  }

  @Override
  public void describe(Operation operation) {
    operation.receive(Peer.ANY).tag(0).ignore(-1).peek().discard().label("MPI_Finalize");
  }

  @Override
  public void completed(Completion entry) {
    if (!entry.failed()) {
      int context = tags.contextOf(entry);
      found.add(
          "a message of "
              + entry.length()
              + " bytes (source "
              + tags.sourceOf(entry)
              + ", "
              + (tags.isUserTraffic(entry) ? "tag " + tags.tagOf(entry) : "part of a collective")
              + ", "
              + (context == ContextIds.WORLD ? "MPI_COMM_WORLD" : "communicator " + context)
              + ")");
    }
    done = true;
  }

  @Override
  public boolean getAsBoolean() {
    return done;
  }
}
