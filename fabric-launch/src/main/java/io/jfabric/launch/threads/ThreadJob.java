package io.jfabric.launch.threads;

import io.jfabric.Hints;
import io.jfabric.Setting;
import io.jfabric.internal.CommonPool;
import io.jfabric.internal.live.LiveRank;
import io.jfabric.internal.live.RankTools;
import io.jfabric.launch.host.LineBuffer;
import io.jfabric.launch.host.OutputSink;
import io.jfabric.launch.load.ProgramClasses;
import io.jfabric.launch.pmi.Failure;
import io.jfabric.launch.rank.RequestWatcher;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A job whose ranks are threads of this JVM. Closing stops those that are left. */
public final class ThreadJob implements AutoCloseable {
  /** As long as a process of a failed job has for its hooks before it is killed. */
  private static final Duration HOOK_PATIENCE = Duration.ofSeconds(3);

  private static final Duration UNWIND_PATIENCE = Duration.ofSeconds(1);

  /** Of all such jobs in this JVM, spawned ones included. */
  private static final AtomicInteger RANKS_IN_JVM = new AtomicInteger();

  private final String name;
  private final int size;
  private final ThreadSpace space;
  private final SystemStreams system = SystemStreams.acquire();
  private final OutputThread output;
  private final OutputSink out;
  private final OutputSink err;
  private final List<ThreadRank> ranks = new CopyOnWriteArrayList<>();
  private final Thread hook = new Thread(this::stopRanks, "fabric-end-job");
  private boolean stopped;

  /** What each rank runs, on the classes of its own loader. */
  public interface Program {
    void run(ClassLoader loader) throws Throwable;
  }

  /** A null consumer of lines stands for this JVM's own stream. */
  public ThreadJob(
      String name, int size, @Nullable Consumer<String> out, @Nullable Consumer<String> err) {
    this.name = name;
    this.size = size;
    space = new ThreadSpace(size);
    output = new OutputThread(space::failed);
    this.out = out != null ? output.sinkInto(out) : OutputSink.into(system.out);
    this.err = err != null ? output.sinkInto(err) : OutputSink.into(system.err);
    CommonPool.provideWorkers(RANKS_IN_JVM.addAndGet(size));
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** This JVM's standard input, for rank 0. */
  public InputStream systemInput() {
    return system.in;
  }

  /** Returns the first cause of failure, once it has been written to the error output. */
  public Optional<Failure> run(
      IntFunction<ProgramClasses> classes,
      Program program,
      @Nullable String provider,
      InputStream input,
      boolean prefixed)
      throws InterruptedException {
    Duration stallWarning = Hints.builder().build().get(Setting.STALL_WARNING);
    List<LiveRank> siblings = new CopyOnWriteArrayList<>();
    for (int number = 0; number < size; number++) {
      var rank =
          new ThreadRank(number, space, streamsOf(number, input, prefixed), provider, siblings);
      siblings.add(rank.live);
      ranks.add(rank);
      rank.start(classes.apply(number).newLoader(rank), program, stallWarning);
    }
    Thread requests = RequestWatcher.start(siblings.getFirst());
    Optional<Failure> cause;
    try {
      cause = space.await();
      if (cause.isEmpty()) {
        output.flush(); // A consumer may yet refuse a line.
        cause = space.await();
      }
    } finally {
      requests.interrupt();
    }
    stopRanks();
    List<Thread> left = ranks.stream().flatMap(rank -> rank.userThreads().stream()).toList();
    if (cause.isPresent()) {
      if (!left.isEmpty()) {
        err.say(
            "fabric: these threads ignore an interrupt, and run until the JVM exits: "
                + left.stream().map(Thread::getName).toList());
      }
      err.say("fabric: " + name + " failed: " + cause.get().summary());
    }
    return cause;
  }

  @Override
  public void close() {
    stopRanks();
    ranks.forEach(ThreadRank::forget);
    system.close();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException _) {
      // The hook is running.
    }
    output.close();
  }

  private RankStreams streamsOf(int rank, InputStream input, boolean prefixed) {
    return new RankStreams(
        rank == 0 ? input : InputStream.nullInputStream(),
        new LineBuffer(out, rank, prefixed),
        new LineBuffer(err, rank, prefixed),
        e ->
            space.failed(
                Failure.of(rank, "wrote output that could not be passed on: " + e.getMessage())));
  }

  /** A rank that unwinds closes its endpoints, which ends most of its peers' waits in turn. */
  private synchronized void stopRanks() {
    if (stopped) {
      return;
    }
    stopped = true;
    RANKS_IN_JVM.addAndGet(-size);
    space.failed(new Failure(Failure.NO_RANK, 1, "the launcher was interrupted", null));
    endTools();
    ranks.forEach(rank -> rank.hooks.start(Thread::start));
    awaitAll(ranks.stream().flatMap(rank -> rank.hooks.threads().stream()).toList(), HOOK_PATIENCE);
    ranks.forEach(ThreadRank::stop);
    space.close();
    if (!awaitRanks()) {
      ranks.forEach(ThreadRank::closeLocals);
      awaitRanks();
    }
  }

  /** Has the reports written while the ranks still stand where they were. */
  private void endTools() {
    String failure =
        space
            .failureOfUnfinished()
            .map(
                cause ->
                    cause.reason() == null
                        ? cause.summary()
                        : cause.summary() + ": " + cause.reason())
            .orElse(null);
    for (ThreadRank rank : ranks) {
      RankTools tools = rank.live.toolsIfStarted();
      if (tools != null) {
        tools.jobEnded(failure);
      }
    }
  }

  private boolean awaitRanks() {
    return awaitAll(
        ranks.stream().flatMap(rank -> rank.userThreads().stream()).toList(), UNWIND_PATIENCE);
  }

  /** Returns whether all have ended. It puts an interrupt off. */
  private static boolean awaitAll(List<Thread> threads, Duration patience) {
    boolean interrupted = Thread.interrupted();
    long deadlineNanos = System.nanoTime() + patience.toNanos();
    for (Thread thread : threads) {
      try {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
      } catch (InterruptedException _) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return threads.stream().noneMatch(Thread::isAlive);
  }
}
