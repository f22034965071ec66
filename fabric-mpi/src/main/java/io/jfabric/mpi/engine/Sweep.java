package io.jfabric.mpi.engine;

import io.jfabric.Completion;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Drops the oldest unexpected message, whatever it is, and describes it. */
final class Sweep implements Post, BooleanSupplier {
  private final TagLayout layout;
  private final List<String> found;
  private volatile boolean done;

  Sweep(TagLayout layout, List<String> found) {
    this.layout = layout;
    this.found = found;
  }

  @Override
  public void describe(Operation operation) {
    operation.receive(Peer.ANY).tag(0).ignore(-1).peek().discard().label("MPI_Finalize");
  }

  @Override
  public void completed(Completion entry) {
    if (!entry.failed()) {
      int context = layout.contextOf(entry);
      found.add(
          "a message of "
              + entry.length()
              + " bytes (source "
              + layout.sourceOf(entry)
              + ", "
              + (layout.isUserTraffic(entry)
                  ? "tag " + layout.tagOf(entry)
                  : "part of a collective")
              + ", "
              + (context == ContextPool.WORLD ? "MPI_COMM_WORLD" : "communicator " + context)
              + ")");
    }
    done = true;
  }

  @Override
  public boolean getAsBoolean() {
    return done;
  }
}
