package io.jfabric.tools.live;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.jfabric.Endpoint;
import io.jfabric.Job;
import io.jfabric.Profiler;
import io.jfabric.core.observe.Inspectable;
import io.jfabric.core.observe.Observer;
import io.jfabric.internal.Exits;
import io.jfabric.internal.live.LiveRank;
import io.jfabric.internal.live.RankTools;
import io.jfabric.tools.hang.RankInspection;
import io.jfabric.tools.hang.RankState;
import io.jfabric.tools.live.Request.Kind;
import io.jfabric.tools.profile.Callers;
import io.jfabric.tools.profile.RankRecorder;
import io.jfabric.tools.watch.Observers;
import io.jfabric.tools.watch.Site;
import java.io.IOException;
import java.io.Serializable;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The tools of one real rank: it answers the coordinator, and tells it what befalls the rank. */
final class Monitor implements RankTools {
  /** Lets the other ranks come to the same mistake, so that one report has them all. */
  private static final long MISUSE_DELAY_MILLIS = 200;

  private static final long FINISH_POLL_MILLIS = 5;

  private final LiveRank live;
  private final Job job;
  private final Options options;
  private final Tasks tasks = new Tasks();
  private final Peers peers;
  private final @Nullable RankChecks checks;
  private final @Nullable RankRecorder recorder;
  private final @Nullable CollectorPauses pauses;
  private final Reports reports;
  private final HangWatch hangs;
  private final AtomicBoolean misused = new AtomicBoolean();
  private final CountDownLatch misuseSettled = new CountDownLatch(1);
  private final AtomicBoolean reportingStall = new AtomicBoolean();

  /** Whether the coordinator has taken this rank's last results. */
  private volatile boolean collected;

  /** When the program ended, which is some time before its log is collected. */
  private final AtomicReference<@Nullable Long> endNanos = new AtomicReference<>();

  private volatile boolean opened;
  private volatile boolean ending;

  private Monitor(LiveRank live) {
    this.live = live;
    job = requireNonNull(live.job());
    options = Options.read(job.rank() == 0);
    peers = live.siblings.isEmpty() ? new SocketPeers(job, this::answer, tasks) : this::callSibling;
    checks = options.checks() ? new RankChecks(job.rank(), job.size(), this::onMisuse) : null;
    recorder =
        options.records()
            ? new RankRecorder(
                job.rank(),
                job.size(),
                false,
                options.trace().isPresent(),
                System::nanoTime,
                new Callers(Site::isUsersOnRealRank))
            : null;
    pauses = recorder == null ? null : new CollectorPauses(recorder);
    Console console = new Console(live.siblings.isEmpty());
    reports = new Reports(job, options, peers, tasks, console);
    hangs = new HangWatch(job, options.abortsDeadlock(), peers, tasks, console, this::endDeadlock);
  }

  static Monitor start(LiveRank live) {
    Monitor monitor = new Monitor(live);
    monitor.startTasks();
    return monitor;
  }

  private void startTasks() {
    if (peers instanceof SocketPeers sockets) {
      sockets.start();
      try {
        Runtime.getRuntime().addShutdownHook(new Thread(this::exiting, "jfabric-tools"));
      } catch (IllegalStateException _) {
        // The program is at work in a shutdown hook of its own.
      }
    }
    if (recorder != null) {
      RankRecorder profiler = recorder;
      var _ = job.local(Profiler.class, () -> profiler);
      tasks.start(this::keepRecording);
    }
    if (job.rank() == 0 && recorder != null) {
      tasks.start(reports::writeNowAndThen);
    }
    if (job.rank() == 0 && checks != null) {
      tasks.start(() -> hangs.probe(() -> RankInspection.hasLongWait(live)));
    }
  }

  @Override
  public @Nullable Object newObserver() {
    opened = true;
    Observer lifeCycle =
        new Observer() {
          @Override
          public boolean isChecking() {
            return false;
          }

          @Override
          public void closing(Endpoint endpoint) {
            peers.locate(job.rank() == 0 ? job.size() : 1);
            awaitMisuseReport();
          }
        };
    Observer watching =
        Observers.of(
            checks == null ? null : checks.newObserver(),
            recorder == null ? null : recorder.newObserver());
    boolean needsClosing = checks != null || job.localRanks().size() < job.size();
    return watching != null && needsClosing ? Observers.of(watching, lifeCycle) : watching;
  }

  @Override
  public void stalled(long quietNanos) {
    if (!ending && reportingStall.compareAndSet(false, true)) {
      tasks.start(
          () -> {
            try {
              var _ = tellCoordinator(Kind.STALLED, quietNanos, "", Tasks.patienceNanos(job));
            } finally {
              reportingStall.set(false);
            }
          });
    }
  }

  @Override
  public void listen(ServerSocketChannel listener) {
    if (peers instanceof SocketPeers sockets) {
      sockets.listen(listener);
    }
  }

  @Override
  public void serve(SocketChannel accepted) {
    if (peers instanceof SocketPeers sockets) {
      sockets.serve(accepted);
    }
  }

  @Override
  public void answerStatus(Path folder) {
    StatusRequest.answer(folder, hangs::status);
  }

  @Override
  public void failing(String reason) {
    if (!collected && (recorder != null || checks != null)) {
      var _ =
          tellCoordinator(
              Kind.FAILING,
              0,
              "rank " + job.rank() + " aborted the job: " + reason,
              reports.patienceNanos());
    }
  }

  @Override
  public void ending() {
    endNanos.compareAndSet(null, System.nanoTime());
    awaitMisuseReport();
  }

  /** A rank that has found misuse must not leave before the job has failed, or it fails the job. */
  private void awaitMisuseReport() {
    if (misused.get() && !Exits.isFailing()) {
      try {
        var _ = misuseSettled.await(4 * reports.patienceNanos(), TimeUnit.NANOSECONDS);
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public void jobEnded(@Nullable String failure) {
    if (job.rank() == 0) {
      var _ = reports.conclude(failure, false);
    }
    ending = true;
    if (pauses != null) {
      pauses.stop();
    }
    tasks.stop();
  }

  private void exiting() {
    ending = true;
    ending();
    if (!collected && (recorder != null || checks != null)) {
      var _ =
          tellCoordinator(
              Kind.LEAVING, live.domains().isEmpty() ? 1 : 0, "", reports.patienceNanos());
    }
    peers.close();
  }

  private Serializable answer(Request request) {
    return switch (request.kind()) {
      case INSPECT -> inspect(request.number());
      case COLLECT -> result();
      case COLLECT_LAST -> lastResult(request.number());
      case CLOCK -> System.nanoTime();
      case STALLED -> hangs.stalled(request.number());
      case LEAVING -> reports.leaving(request.from(), request.number() == 1);
      case FAILING -> reports.conclude(request.text(), false);
      case MISUSED -> reports.misused();
    };
  }

  private RankState inspect(long survey) {
    return checks == null
        ? RankInspection.of(job.rank(), live, survey, _ -> null, List.of())
        : RankInspection.of(job.rank(), live, survey, checks::siteOf, checks.sends());
  }

  private boolean isFinished() {
    return ending || (opened && live.domains().isEmpty());
  }

  private RankResult lastResult(long patienceNanos) {
    long startNanos = System.nanoTime();
    try {
      while (!isFinished() && !misused.get() && System.nanoTime() - startNanos < patienceNanos) {
        TimeUnit.MILLISECONDS.sleep(FINISH_POLL_MILLIS);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    // A library whose domain is still open has failed, or finishes in a shutdown hook.
    if (checks != null
        && isFinished()
        && live.domains().stream().allMatch(each -> ((Inspectable) each).layer() == null)) {
      checks.reportLeftovers();
    }
    RankResult result = result();
    collected = true;
    return result;
  }

  private RankResult result() {
    boolean finished = opened && live.domains().isEmpty();
    RankResult result = new RankResult(job.rank(), job.hostName(), finished);
    if (checks != null) {
      checks.addTo(result);
    }
    if (recorder != null) {
      result.log =
          recorder.snapshot(
              finished ? requireNonNullElse(endNanos.get(), System.nanoTime()) : System.nanoTime());
    }
    return result;
  }

  private void onMisuse() {
    if (misused.compareAndSet(false, true)) {
      tasks.start(
          () -> {
            try {
              TimeUnit.MILLISECONDS.sleep(MISUSE_DELAY_MILLIS);
              boolean aborts =
                  Boolean.TRUE.equals(
                      tellCoordinator(Kind.MISUSED, 0, "", reports.patienceNanos()));
              collected = true;
              if (aborts) {
                job.abort(1, "the checks found misuse");
              }

            } finally {
              misuseSettled.countDown();
            }
          });
    }
  }

  private void endDeadlock(String report) {
    var _ = reports.conclude(report, false);
    job.abort(1, "the ranks are deadlocked");
  }

  /** Tries the ranks from 0 up. The last resort is this one, which always answers. */
  private @Nullable Serializable tellCoordinator(
      Kind kind, long number, String text, long patienceNanos) {
    Request request = new Request(kind, job.rank(), number, text);
    AtomicReference<@Nullable Serializable> answer = new AtomicReference<>();
    for (int rank = 0; rank < job.rank(); rank++) {
      int candidate = rank;
      try {
        tasks.await(() -> answer.set(peers.call(candidate, request)), patienceNanos);
        return answer.get();
      } catch (IOException _) {
        if (collected && kind != Kind.MISUSED && kind != Kind.STALLED) {
          return null; // That rank has written the reports, and gone.
        }
      }
    }
    return answer(request);
  }

  private Serializable callSibling(int rank, Request request) throws IOException {
    if (rank < live.siblings.size() && live.siblings.get(rank).tools() instanceof Monitor sibling) {
      return sibling.answer(request);
    }
    throw new IOException("rank " + rank + " has not joined the job");
  }

  private void keepRecording() throws InterruptedException {
    requireNonNull(pauses).start();
    while (!collected) {
      TimeUnit.NANOSECONDS.sleep(RankRecorder.TICK_NANOS);
      requireNonNull(recorder).tick(System.nanoTime());
    }
  }
}
