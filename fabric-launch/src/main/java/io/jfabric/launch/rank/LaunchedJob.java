package io.jfabric.launch.rank;

import static java.util.Objects.requireNonNull;

import io.jfabric.Job;
import io.jfabric.Profiler;
import io.jfabric.ProgressSet;
import io.jfabric.internal.RankLocals;
import io.jfabric.internal.live.LiveRank;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The job of a rank that a launcher started, as a process or as a thread. */
public final class LaunchedJob implements Job {
  /** The name under which rank 0 publishes the job's key. */
  public static final String AUTH_KEY_NAME = "auth";

  private static final int AUTH_KEY_BYTES = 32;

  private final KeyValueSpace space;
  private final Waits waits;
  private final int rank;
  private final int size;
  private final RankEnd exit;
  private final Exchange exchange;
  private final LiveRank live;
  private final List<Integer> localRanks;
  private final String authKey;
  private final RankLocals locals = new RankLocals();
  private final ReentrantLock inBarrier = new ReentrantLock();
  private final AtomicLong barriersPassed = new AtomicLong();

  /** Outlives an interrupt, so that the next call resumes the barrier that was entered. */
  private @Nullable CompletableFuture<?> entered;

  /** Joins the job, which takes every rank. It puts an interrupt off. */
  public LaunchedJob(KeyValueSpace space, RankEnd exit, Waits waits) throws IOException {
    live = LiveRank.current();
    this.space = space;
    this.exit = exit;
    this.waits = waits;
    rank = space.rank();
    size = space.size();
    exchange = new Exchange(space);
    Hosts.announce(space, this);
    var _ = waits.uninterruptibly(space.enterBarrier(), waitingFor());
    if (rank == 0) {
      Hosts.group(space);
      space.put(AUTH_KEY_NAME, HexFormat.of().formatHex(newSecret()));
    }
    var _ = waits.uninterruptibly(space.enterBarrier(), waitingFor());
    Hosts.Neighbours neighbours = Hosts.neighbours(space);
    localRanks = neighbours.ranks();
    live.noteCpusOfLocalRanks(neighbours.cpuCount());
    authKey = Published.required(space, 0, AUTH_KEY_NAME);
  }

  /** Joins as a process, whose end from here on may end the job. */
  public static LaunchedJob ofProcess(ProcessManager manager, @Nullable ExitSupervisor supervisor)
      throws IOException {
    if (manager.rank() < 0 || manager.rank() >= manager.size()) {
      throw new IOException(
          "the launcher calls this process rank " + manager.rank() + " of " + manager.size());
    }
    RankExit exit = new RankExit(manager, supervisor);
    exit.watchProcess();
    LaunchedJob job = new LaunchedJob(manager, exit, manager.connection().waits());
    job.live.joined(job);
    var _ = RequestWatcher.start(job.live);
    return job;
  }

  /** The rank's instances from {@link #local}. */
  public Collection<Object> locals() {
    return locals.values();
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public List<Integer> localRanks() {
    return localRanks;
  }

  @Override
  public Optional<String> authKey() {
    return Optional.of(authKey);
  }

  @Override
  public void put(String key, String value) {
    exchange.put(requireNonNull(key, "key"), requireNonNull(value, "value"));
  }

  @Override
  public String get(int owner, String key) {
    if (owner < 0 || owner >= size) {
      throw new IllegalArgumentException(
          "there is no rank " + owner + ": this job has the ranks 0 to " + (size - 1));
    }
    String value = exchange.find(owner, requireNonNull(key, "key"), barriersPassed.get());
    if (value == null) {
      throw new IllegalArgumentException(
          "rank " + owner + " has published no \"" + key + "\": put it before the barrier");
    }
    return value;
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
    exit.abort(exitCode, reason);
  }

  @Override
  public void abortOnExit(@Nullable String reason) {
    exit.abortOnExit(reason);
  }

  @Override
  public void afterLastThread(@Nullable Runnable action) {
    exit.afterLastThread(action);
  }

  @Override
  public @Nullable Profiler profiler() {
    return locals.find(Profiler.class);
  }

  @Override
  public <T> T local(Class<T> type, Supplier<? extends T> factory) {
    return locals.get(type, factory);
  }

  private void passBarrier(@Nullable ProgressSet progress) throws InterruptedException {
    if (inBarrier.isHeldByCurrentThread() || !inBarrier.tryLock()) {
      throw new IllegalStateException(
          "rank " + rank + " is in a barrier already: a rank enters one at a time");
    }
    Profiler profiler = profiler();
    if (profiler != null) {
      profiler.enter(Profiler.BARRIER, 0);
    }
    try {
      exit.enterBarrier();
      if (entered == null) {
        exchange.publish(barriersPassed.get() + 1);
        live.barriersEntered = barriersPassed.get() + 1;
        entered = space.enterBarrier();
      }
      live.barrierSinceNanos = System.nanoTime();
      live.inBarrier = Thread.currentThread();
      var _ = waits.await(entered, progress, waitingFor());
      entered = null;
      barriersPassed.incrementAndGet();
    } finally {
      live.inBarrier = null;
      if (profiler != null) {
        profiler.exit();
      }
      exit.exitBarrier();
      inBarrier.unlock();
    }
  }

  private String waitingFor() {
    return "in a barrier for the others of the job's " + size + " ranks";
  }

  /** Straight from the kernel where it can, since the security providers are slow to load. */
  private static byte[] newSecret() throws IOException {
    byte[] secret = new byte[AUTH_KEY_BYTES];
    File kernel = new File("/dev/urandom");
    if (kernel.canRead()) {
      try (var in = new DataInputStream(new FileInputStream(kernel))) {
        in.readFully(secret);
      }
    } else {
      new SecureRandom().nextBytes(secret);
    }
    return secret;
  }
}
