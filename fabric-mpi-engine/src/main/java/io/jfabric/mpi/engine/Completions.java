package io.jfabric.mpi.engine;

import io.jfabric.Completion;
import io.jfabric.CompletionHandler;
import io.jfabric.mpi.data.Guard;

/** Takes what no thread waits for in place: the ends of {@link Post}s, and the loss of peers. */
final class Completions implements CompletionHandler {
  private final Guard guard;
  private final ProcessTable processes;
  private final LostPeers lostPeers;
  private final UnclaimedFailures unclaimed;

  Completions(
      Guard guard, ProcessTable processes, LostPeers lostPeers, UnclaimedFailures unclaimed) {
    this.guard = guard;
    this.processes = processes;
    this.lostPeers = lostPeers;
    this.unclaimed = unclaimed;
  }

  @Override
  public void handle(Completion entry) {
    guard.lock();
    try {
      if (entry.context() instanceof Post post) {
        post.completed(entry);
      } else if (entry.isPeerLoss() && !unclaimed.isClosed()) {
        int process = processes.numberOf(entry.peerAddress());
        if (process != ProcessTable.NONE && !processes.of(process).finalized) {
          Failure loss = Failure.of(entry, process);
          lostPeers.add(loss);
          if (processes.of(process).sentTo) {
            unclaimed.add(loss.in("an earlier send may not have arrived"));
          }
        }
      }
    } finally {
      guard.unlock();
    }
  }
}
