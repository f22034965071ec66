package io.jfabric.launch.threads;

import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.Setting;
import io.jfabric.internal.Exits;
import io.jfabric.internal.live.LiveRank;
import io.jfabric.internal.live.RankTools;
import io.jfabric.launch.load.RankCalls;
import io.jfabric.launch.load.RankSystem;
import io.jfabric.launch.load.ShutdownHooks;
import io.jfabric.launch.pmi.Failure;
import io.jfabric.launch.rank.LaunchedJob;
import io.jfabric.launch.rank.RankEnd;
import io.jfabric.launch.rank.Waits;
import io.jfabric.log.Loggers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A rank whose threads stand in for a process: it ends as a JVM does, hooks included. */
public final class ThreadRank implements RankSystem, RankEnd {
  private static final ThreadLocal<@Nullable ThreadRank> CURRENT = new InheritableThreadLocal<>();

  /** Spares a JVM that has never had such ranks the search of its stacks. */
  private static volatile boolean anyStarted;

  final RankStreams streams;
  final LiveRank live;
  final ShutdownHooks hooks = new ShutdownHooks();

  private final int rank;
  private final ThreadSpace space;
  private final @Nullable String provider;
  private final ThreadGroup group;
  private final AtomicBoolean ended = new AtomicBoolean();
  private volatile @Nullable LaunchedJob job;
  private volatile @Nullable String abortReason;
  private volatile @Nullable Runnable afterLastThread;
  private volatile boolean forgotten;

  /** Unwinds a thread whose rank has exited or aborted. */
  private static final class Ended extends Error {
    Ended(int rank) {
      super("rank " + rank + " has ended", null, false, false);
    }
  }

  ThreadRank(
      int rank,
      ThreadSpace space,
      RankStreams streams,
      @Nullable String provider,
      List<LiveRank> siblings) {
    this.provider = provider;
    this.rank = rank;
    this.space = space;
    this.streams = streams;
    group =
        new ThreadGroup("rank-" + rank) {
          @Override
          public void uncaughtException(Thread thread, Throwable e) {
            if (!ended.get()) {
              super.uncaughtException(thread, e);
            }
          }
        };
    live = new LiveRank(group, siblings);
  }

  /** The job of the calling thread, if it is such a rank's. */
  public static @Nullable Job currentJob() {
    ThreadRank current = current();
    return current == null ? null : current.job;
  }

  /**
   * For such a rank: the provider that its launcher was given, else {@code local} unless one is
   * set.
   */
  public static Optional<String> currentProvider(Hints hints) {
    ThreadRank current = current();
    if (current == null) {
      return Optional.empty();
    } else if (current.provider != null) {
      return Optional.of(current.provider);
    }
    return hints.get(Setting.PROVIDER).isEmpty() ? Optional.of("local") : Optional.empty();
  }

  /** A shared pool's thread inherits no rank, and is that of the code that it runs. */
  static @Nullable ThreadRank current() {
    if (!anyStarted) {
      return null;
    }
    ThreadRank inherited = CURRENT.get();
    if (inherited != null && !inherited.forgotten) {
      return inherited;
    }
    return RankCalls.callersSystem().orElse(null) instanceof ThreadRank caller ? caller : null;
  }

  void start(ClassLoader loader, ThreadJob.Program program, Duration stallWarning) {
    anyStarted = true;
    Thread main =
        Thread.ofPlatform()
            .group(group)
            .name("rank-" + rank)
            .daemon(false)
            .unstarted(() -> run(loader, program, stallWarning));
    main.setContextClassLoader(loader);
    main.start();
  }

  @Override
  public void exit(int status) {
    shutDown(status);
    throw new Ended(rank);
  }

  @Override
  public void halt(int status) {
    end(status);
    throw new Ended(rank);
  }

  @Override
  public void addShutdownHook(Thread hook) {
    hooks.add(hook);
  }

  @Override
  public boolean removeShutdownHook(Thread hook) {
    return hooks.remove(hook);
  }

  @Override
  public void sleep(Duration time) throws InterruptedException {
    Thread.sleep(time);
  }

  @Override
  public void abort(int exitCode, String reason) {
    fail(Exits.failureStatus(exitCode), reason);
    throw new Ended(rank);
  }

  @Override
  public void abortOnExit(@Nullable String reason) {
    abortReason = reason;
  }

  @Override
  public void afterLastThread(@Nullable Runnable action) {
    afterLastThread = action;
  }

  /** Java cannot kill a thread, so the rank's are muted and interrupted. */
  void stop() {
    ended.set(true);
    streams.close();
    group.interrupt();
  }

  /** Closes the endpoints of libraries, which ends the waits of this rank and of its peers. */
  void closeLocals() {
    LaunchedJob joined = job;
    for (Object local : joined == null ? List.of() : joined.locals()) {
      try {
        if (local instanceof AutoCloseable closeable) {
          closeable.close();
        }
      } catch (Exception e) {
        Loggers.of(ThreadRank.class).debug("cannot clean up after rank {}", rank, e);
      }
    }
  }

  /** A pool's thread that this rank happened to start goes on to work for others. */
  void forget() {
    forgotten = true;
  }

  /** The threads that would keep a JVM alive, other than the caller. */
  List<Thread> userThreads() {
    Thread[] threads = new Thread[2 * group.activeCount() + 16];
    List<Thread> found =
        new ArrayList<>(Arrays.asList(threads).subList(0, group.enumerate(threads)));
    found.removeIf(thread -> thread.isDaemon() || thread == Thread.currentThread());
    return found;
  }

  private void run(ClassLoader loader, ThreadJob.Program program, Duration stallWarning) {
    CURRENT.set(this);
    live.adoptCurrentThread();
    try {
      LaunchedJob joined = new LaunchedJob(space.viewOf(rank), this, new Waits(rank, stallWarning));
      job = joined;
      live.joined(joined);
      program.run(loader);
      for (List<Thread> left = userThreads();
          !left.isEmpty() && !ended.get();
          left = userThreads()) {
        join(left.getFirst());
      }
      Runnable last = afterLastThread;
      if (last != null && !ended.get()) {
        last.run();
      }
      shutDown(0);
    } catch (Throwable e) {
      if (!(e instanceof Ended)) {
        Thread.currentThread()
            .getUncaughtExceptionHandler()
            .uncaughtException(Thread.currentThread(), e);
        fail(1, "the main thread threw " + e.toString().lines().findFirst().orElse(""));
      }
    } finally {
      hooks.threads().forEach(this::join);
      closeLocals();
    }
  }

  private void shutDown(int status) {
    if (hooks.start(Thread::start)) {
      hooks.threads().forEach(this::join);
      end(status);
    }
  }

  private void end(int status) {
    RankTools tools = live.toolsIfStarted();
    if (tools != null && status == 0 && !ended.get()) {
      tools.ending();
    }
    String reason = abortReason;
    if ((status & 0xFF) != 0) {
      if (ended.compareAndSet(false, true)) {
        space.failed(Failure.exited(rank, status & 0xFF));
      }
    } else if (reason != null) {
      fail(1, reason);
    } else if (ended.compareAndSet(false, true)) {
      streams.close();
      space.endedWell(rank);
    }
  }

  private void fail(int status, String reason) {
    if (ended.compareAndSet(false, true)) {
      streams.say("rank " + rank + " aborted the job: " + reason);
      space.failed(Failure.aborted(rank, status, reason));
    }
  }

  /** As the JVM waits for threads, whatever interrupts it, until the rank has ended. */
  @SuppressWarnings("ThreadJoinLoop")
  private void join(Thread thread) {
    while (thread.isAlive() && !ended.get()) {
      try {
        thread.join();
      } catch (InterruptedException _) {
        // If it came from stop(), the loop ends.
      }
    }
  }
}
