package io.jfabric.launch;

import io.jfabric.internal.live.LiveRank;
import io.jfabric.launch.host.Host;
import io.jfabric.launch.host.OutputSink;
import io.jfabric.launch.pmi.Failure;
import io.jfabric.launch.pmi.Outcome;
import io.jfabric.launch.pmi.PmiServer;
import io.jfabric.launch.pmi.RankEvents;
import io.jfabric.launch.rank.LaunchedJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A job of processes on one or more hosts. No rank outlives its closing, or this JVM. */
final class ProcessJob implements AutoCloseable {
  private static final Duration LAST_WORD_PATIENCE = Duration.ofSeconds(1);

  private final String name;
  private final String causeOfShutdown;
  private final OutputSink err;
  private final Outcome outcome;
  private final PmiServer server;
  private final List<Host> hosts = new CopyOnWriteArrayList<>();
  private final Map<Integer, Host> hostsByRank = new ConcurrentHashMap<>();
  private final Thread hook = new Thread(this::interrupted, "fabric-end-job");
  private volatile boolean shuttingDown;

  /** The cause of a shutdown says why this JVM would end before the job. */
  ProcessJob(String name, String causeOfShutdown, int size, OutputSink err) {
    this.name = name;
    this.causeOfShutdown = causeOfShutdown;
    this.err = err;
    outcome = new Outcome(size);
    server = new PmiServer(size, this::reply, outcome);
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** Where the hosts report to. */
  RankEvents events() {
    return server;
  }

  /** Fails the job for a reason that is no rank's. */
  void fail(String summary) {
    outcome.failed(new Failure(Failure.NO_RANK, 1, summary, null));
  }

  void add(Host host, List<Integer> ranks) {
    hosts.add(host);
    ranks.forEach(rank -> hostsByRank.put(rank, host));
  }

  /** Returns the first cause of failure, once it has been written to the error output. */
  Optional<Failure> run() throws IOException, InterruptedException {
    for (Host host : hosts) {
      host.start();
    }
    end(!outcome.await());
    // Output that could not be written fails even a job whose ranks have all ended well.
    awaitOutput();
    Optional<Failure> cause = outcome.firstCause();
    if (!shuttingDown) {
      cause.ifPresent(this::report);
    }
    return cause;
  }

  @Override
  public void close() {
    end(true);
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException _) {
      // The hook is running.
    }
  }

  private void reply(int rank, String lines) {
    Host host = hostsByRank.get(rank);
    if (host != null) {
      host.reply(rank, lines);
    }
  }

  private void report(Failure cause) {
    if (server.abortedByExit(cause.rank())) {
      err.say("rank " + cause.rank() + " aborted the job: " + cause.reason());
    }
    err.say("fabric: " + name + " failed: " + cause.summary());
  }

  private void interrupted() {
    shuttingDown = true;
    fail(causeOfShutdown);
    end(true);
    // On a thread of its own, since the output may be blocked.
    Thread notice = Thread.ofPlatform().daemon().start(this::reportInterrupt);
    try {
      var _ = notice.join(LAST_WORD_PATIENCE);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void reportInterrupt() {
    err.say("fabric: " + causeOfShutdown + ", and has ended " + name);
    try {
      awaitOutput();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void awaitOutput() throws InterruptedException {
    for (Host host : hosts) {
      host.awaitOutput();
    }
  }

  /** Puts an interrupt off until every rank has ended. */
  private void end(boolean failed) {
    hosts.forEach(host -> host.terminate(failed));
    boolean interrupted = false;
    for (int ended = 0; ended < hosts.size(); ) {
      try {
        hosts.get(ended).awaitEnd();
        ended++;
      } catch (InterruptedException _) {
        interrupted = true;
      }
    }
    server
        .valueOf(LaunchedJob.AUTH_KEY_NAME)
        .map(LiveRank::socketFolder)
        .ifPresent(this::removeSockets);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Those of the tools, which a rank that was killed has left. */
  private void removeSockets(Path folder) {
    if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    try {
      for (int rank : hostsByRank.keySet()) {
        Files.deleteIfExists(folder.resolve(Integer.toString(rank)));
      }
      Files.deleteIfExists(folder);
    } catch (IOException e) {
      err.say("fabric: cannot delete " + folder + ": " + e);
    }
  }
}
