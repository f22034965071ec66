package io.jfabric.launch.rank;

import io.jfabric.Job;
import io.jfabric.internal.live.LiveRank;
import io.jfabric.internal.live.RankTools;
import io.jfabric.log.Loggers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Starts a process's tools when another rank or {@code fabric status} asks for them. It polls,
 * because a rank that computes must answer too, and a socket that waits from the start would cost
 * every job time.
 */
public final class RequestWatcher implements Runnable {
  private static final long PERIOD_MILLIS = 500;

  private final LiveRank rank;

  private RequestWatcher(LiveRank rank) {
    this.rank = rank;
  }

  /** The thread runs until it is interrupted. */
  public static Thread start(LiveRank rank) {
    Thread thread = new Thread(null, new RequestWatcher(rank), "jfabric-requests", 0, false);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  @Override
  public void run() {
    try {
      Thread.sleep(2 * PERIOD_MILLIS);
      Path status = LiveRank.statusFolder(ProcessHandle.current().pid());
      while (true) {
        poll(status);
        Thread.sleep(PERIOD_MILLIS);
      }
    } catch (InterruptedException _) {
      // The job is over.
    }
  }

  private void poll(Path status) {
    Job job = rank.job();
    try {
      rank.acceptFirst();
      if (job != null
          && rank.toolsIfStarted() == null
          && Files.exists(LiveRank.socketFolder(job.authKey().orElse("")))) {
        var _ = rank.tools();
      }
      RankTools tools = Files.exists(status) ? rank.tools() : null;
      if (tools != null) {
        tools.answerStatus(status);
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      Loggers.of(RequestWatcher.class).debug("cannot answer a request about the job", e);
    }
  }
}
