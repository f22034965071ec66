package io.jfabric.sim.run;

import static java.util.Objects.requireNonNull;

import io.jfabric.Job;
import io.jfabric.Profiler;
import io.jfabric.ProgressSet;
import io.jfabric.core.spi.Device;
import io.jfabric.cost.CallCosts;
import io.jfabric.internal.Quantities;
import io.jfabric.internal.RankLocals;
import io.jfabric.sim.Simulation.RankMain;
import io.jfabric.sim.SimulationException.Kind;
import io.jfabric.sim.engine.Bell;
import io.jfabric.sim.engine.Cpu;
import io.jfabric.sim.engine.Picos;
import io.jfabric.sim.engine.RankEnded;
import io.jfabric.sim.engine.Strand;
import io.jfabric.sim.engine.Threads;
import io.jfabric.spawn.NameService;
import io.jfabric.spawn.Spawner;
import io.jfabric.spawn.Universe;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One life of one rank, as its program sees it. */
final class SimJob implements Job, Universe, CallCosts {
  /** Reading a clock that has not moved this often is waiting for it to move. */
  private static final int SPINNING_READS = 100;

  final World world;
  final Run run;
  final Life life;
  final JobRanks ranks;
  private final Threads threads;
  private final RankLocals locals = new RankLocals();

  /** The threads that keep the rank alive, each with the bells of those that join it. */
  private final Map<Thread, List<Bell>> joinersByThread = HashMap.newHashMap(1);

  private volatile @Nullable String abortReasonOnExit;
  private volatile @Nullable Runnable afterLastThread;
  private boolean finished;

  /** The loader of the program's classes, if a tool has named it. */
  @Nullable ClassLoader classes;

  volatile boolean sharesClasses;
  volatile boolean madeThreads;

  /** What the last of the threads that keep the rank alive does before it ends. */
  private @Nullable Runnable atExit = this::lastThreadEnded;

  private int threadsAtWork;
  private long lastReadNanos = -1;
  private int sameReads;

  SimJob(World world, Run run, Life life, JobRanks ranks) {
    this.ranks = ranks;
    this.world = world;
    this.run = run;
    this.life = life;
    this.threads = world.threads;
  }

  @Override
  public int rank() {
    return life.rank() - ranks.first;
  }

  @Override
  public int size() {
    return ranks.size;
  }

  @Override
  public List<Integer> localRanks() {
    return ranks.neighboursOf(rank());
  }

  /** As Cray names its nodes. */
  @Override
  public String hostName() {
    return String.format(Locale.ROOT, "nid%05d", ranks.nodeOf(rank()));
  }

  @Override
  public void put(String key, String value) {
    requireNonNull(key, "key");
    requireNonNull(value, "value");
    world.change(() -> ranks.barrier.put(rank(), key, value));
  }

  @Override
  public String get(int rank, String key) {
    requireNonNull(key, "key");
    threads.enter();
    try {
      String value = ranks.barrier.get(ranks.checked(rank), key);
      if (value == null) {
        throw new IllegalArgumentException(
            "rank " + rank + " has published no \"" + key + "\": put it before the barrier");
      }
      return value;
    } finally {
      threads.leave();
    }
  }

  @Override
  public void barrier() throws InterruptedException {
    passBarrier(null);
  }

  @Override
  public void barrier(ProgressSet progress) throws InterruptedException {
    passBarrier(requireNonNull(progress, "progress"));
  }

  @Override
  public void abort(int exitCode, String reason) {
    end(() -> run.fail(Kind.ABORTED, life.rank(), exitCode, "aborted the job: " + reason, null));
  }

  @Override
  public void abortOnExit(@Nullable String reason) {
    abortReasonOnExit = reason;
  }

  @Override
  public void afterLastThread(@Nullable Runnable action) {
    afterLastThread = action;
  }

  @Override
  public @Nullable Profiler profiler() {
    return world.engine.instruments().profiler(life.rank());
  }

  @Override
  public long nanoTime() {
    threads.enter();
    try {
      threads.noteClockRead();
      sameReads = threads.nanoTime() == lastReadNanos ? sameReads + 1 : 0;
      if (sameReads >= SPINNING_READS) {
        threads.idle(life.process());
      }
      lastReadNanos = threads.nanoTime();
      return lastReadNanos;
    } finally {
      threads.leave();
    }
  }

  @Override
  public void sleep(Duration time) throws InterruptedException {
    long picos = Picos.ofNanos(Quantities.toNanos(time));
    threads.enter();
    try {
      threads.sleep(picos);
    } finally {
      threads.leave();
    }
  }

  @Override
  public Thread startThread(String name, Runnable task) {
    requireNonNull(name, "name");
    requireNonNull(task, "task");
    threads.enter();
    try {
      threads.checkAlive();
      Strand strand = spawn(name, false, _ -> task.run(), currentLoader());
      world.lifecycle.startEarly(strand);
      return strand.thread();
    } finally {
      threads.leave();
    }
  }

  @Override
  public void join(Thread thread) throws InterruptedException {
    requireNonNull(thread, "thread");
    threads.enter();
    try {
      List<Bell> joiners = joinersByThread.get(thread);
      if (joiners != null) {
        Bell bell = new Bell();
        joiners.add(bell);
        awaitUntil(() -> !joinersByThread.containsKey(thread), bell, "a thread to end");
      }
    } finally {
      threads.leave();
    }
    if (Thread.interrupted()) {
      throw new InterruptedException(); // Or it would depend on how soon the thread dies.
    }
    thread.join(); // It has handed over its turn, and is about to die if it has not yet.
  }

  @Override
  public <T> T local(Class<T> type, Supplier<? extends T> factory) {
    return locals.get(type, factory);
  }

  @Override
  public NameService names() {
    return run.names;
  }

  @Override
  public Spawner spawner() {
    return world.engine.instruments().spawner();
  }

  void startMain(RankMain main, @Nullable ClassLoader loader) {
    spawn("rank-" + life.rank(), false, main, loader);
  }

  void startDaemon(String name, Runnable task) {
    world.change(() -> spawn(name, true, _ -> task.run(), currentLoader()));
  }

  Device openDevice() {
    return world.openDevice(life, true);
  }

  /** The calling thread makes a thread, which inherits this rank. */
  void noteNewThread() {
    if (!run.isOver()) {
      madeThreads = true;
      world.change(world.lifecycle.plainThreads()::noteMade);
    }
  }

  void setAtExit(Runnable awaitThreads, Runnable runHooks) {
    Runnable all =
        () -> {
          awaitThreads.run();
          lastThreadEnded();
          runHooks.run();
        };
    world.change(() -> atExit = all);
  }

  private void lastThreadEnded() {
    Runnable action = afterLastThread;
    if (action != null) {
      action.run();
    }
  }

  /** Whether it is one of those that stand for a process's main thread and for its workers. */
  boolean isKeptAliveBy(Thread thread) {
    return world.read(() -> joinersByThread.containsKey(thread));
  }

  @Override
  public void charge(Duration time) {
    long picos = Picos.of(time);
    threads.enter();
    try {
      reportComputing(picos);
      threads.compute(picos);
    } finally {
      threads.leave();
    }
  }

  @Override
  public void chargeMpiCall() {
    threads.spendInTurn(world.mpiCallPicos);
  }

  void chargeWithoutSwitch(Duration time) {
    long picos = Picos.of(time);
    threads.enter();
    try {
      reportComputing(picos);
      threads.spend(new Cpu(), picos);
    } finally {
      threads.leave();
    }
  }

  void exit(int status) {
    end(
        () -> {
          if (status == 0) {
            threads.compute(0);
            exitNormally();
          } else {
            run.fail(Kind.RANK_FAILED, life.rank(), status, "exited with status " + status, null);
          }
        });
  }

  /** Marks the rank as ended, and says whether it had not been. */
  boolean finish() {
    boolean first = !finished;
    finished = true;
    ranks.barrier.withdraw(rank());
    return first;
  }

  boolean isFinished() {
    return finished;
  }

  private void reportComputing(long picos) {
    long now = threads.nowPicos();
    world
        .engine
        .instruments()
        .computed(life.rank(), Picos.toNanos(now), Picos.toNanos(Picos.plus(now, picos)));
  }

  /** Ends the rank from one of its own threads, which is then unwound like the others. */
  private void end(Runnable outcome) {
    threads.enter();
    try {
      threads.checkAlive();
      outcome.run();
      world.lifecycle.end(life.process());
      threads.checkAlive();
    } finally {
      threads.leave();
    }
  }

  private void exitNormally() {
    String reason = abortReasonOnExit;
    if (reason == null || finished) {
      run.exited(this);
    } else {
      run.fail(Kind.ABORTED, life.rank(), 1, "aborted the job: " + reason, null);
    }
  }

  private void passBarrier(@Nullable ProgressSet progress) throws InterruptedException {
    Profiler profiler = profiler();
    if (profiler != null) {
      profiler.enter(Profiler.BARRIER, 0);
    }
    try {
      visitBarrier(progress);
    } finally {
      if (profiler != null) {
        profiler.exit();
      }
    }
  }

  private void visitBarrier(@Nullable ProgressSet progress) throws InterruptedException {
    Barrier.Visit visit;
    threads.enter();
    try {
      threads.checkAlive();
      visit = ranks.barrier.enter(rank(), progress);
    } finally {
      threads.leave();
    }
    try {
      while (progress != null
          && !progress.await(() -> visit.over, ChronoUnit.FOREVER.getDuration())) {}
      awaitRelease(visit);
    } finally {
      if (!visit.over) {
        world.change(() -> withdrawUnlessReplaced());
      }
    }
  }

  /** A killed rank has withdrawn already, and its next life may be waiting by now. */
  private void withdrawUnlessReplaced() {
    if (!finished) {
      ranks.barrier.withdraw(rank());
    }
  }

  private void awaitRelease(Barrier.Visit visit) throws InterruptedException {
    threads.enter();
    try {
      awaitUntil(() -> visit.over, visit.bell, "the job's barrier");
      threads.spend(new Cpu(), Math.max(0, visit.releasePicos - threads.nowPicos()));
    } finally {
      threads.leave();
    }
  }

  private void awaitUntil(BooleanSupplier condition, Bell bell, String waitingFor)
      throws InterruptedException {
    while (!condition.getAsBoolean()) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      threads.await(bell, Picos.NEVER, waitingFor);
    }
  }

  private Strand spawn(String name, boolean daemon, RankMain body, @Nullable ClassLoader loader) {
    Strand strand =
        world.lifecycle.spawn(
            life.process(), name, daemon, () -> runAsRank(body, daemon, loader), this::threadEnded);
    if (!daemon) {
      threadsAtWork++;
      joinersByThread.put(strand.thread(), new ArrayList<>());
    }
    return strand;
  }

  private void runAsRank(RankMain body, boolean daemon, @Nullable ClassLoader loader) {
    CurrentRank.become(this);
    Thread.currentThread().setContextClassLoader(loader);
    try {
      body.run(this);
      Runnable last = daemon ? null : world.read(this::leaveWork);
      if (last != null) {
        last.run();
      }
    } catch (RankEnded expected) {
      // The rank was killed, or the run is over.
    } catch (Throwable thrown) {
      world.change(
          () -> {
            if (!finished) {
              run.fail(Kind.RANK_FAILED, life.rank(), 1, "failed: " + thrown, thrown);
            }
          });
    }
  }

  private @Nullable Runnable leaveWork() {
    Runnable action = --threadsAtWork == 0 ? atExit : null;
    if (action != null) {
      atExit = null;
    }
    return action;
  }

  private void threadEnded(Thread thread) {
    List<Bell> joiners = joinersByThread.remove(thread);
    if (joiners != null && !finished) {
      joiners.forEach(threads::ring);
      if (joinersByThread.isEmpty()) {
        exitNormally();
      }
    }
  }

  private static @Nullable ClassLoader currentLoader() {
    return Thread.currentThread().getContextClassLoader();
  }
}
