package io.jfabric.launch.rank;

import static java.util.Objects.requireNonNull;

import io.jfabric.Job;
import io.jfabric.ProgressSet;
import io.jfabric.internal.Quantities;
import io.jfabric.internal.RankLocals;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The job of a process that a launcher started. */
public final class LaunchedJob implements Job {
  private static final int AUTH_KEY_BYTES = 32;

  private final ProcessManager manager;
  private final int rank;
  private final int size;
  private final RankExit exit;
  private final Exchange exchange;
  private final List<Integer> localRanks;
  private final String authKey;
  private final RankLocals locals = new RankLocals();
  private final ReentrantLock inBarrier = new ReentrantLock();
  private final AtomicLong barriersPassed = new AtomicLong();

  /** Outlives an interrupt, so that the next call resumes the barrier that was entered. */
  private @Nullable CompletableFuture<?> entered;

  /** Joins the job, which takes every rank. From here on, this process's end may end the job. */
  public LaunchedJob(ProcessManager manager, @Nullable ExitSupervisor supervisor)
      throws IOException {
    this.manager = manager;
    rank = manager.rank();
    size = manager.size();
    if (rank < 0 || rank >= size) {
      throw new IOException("it calls this process rank " + rank + " of " + size);
    }
    exit = new RankExit(manager, supervisor);
    exit.watchProcess();
    exchange = new Exchange(manager);
    Hosts.announce(manager, this);
    joiningBarrier();
    if (rank == 0) {
      Hosts.group(manager);
      byte[] secret = new byte[AUTH_KEY_BYTES];
      new SecureRandom().nextBytes(secret);
      manager.put("auth", HexFormat.of().formatHex(secret));
    }
    joiningBarrier();
    localRanks = Hosts.neighbours(manager);
    authKey = Published.required(manager, 0, "auth");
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
  public <T> T local(Class<T> type, Supplier<? extends T> factory) {
    return locals.get(type, factory);
  }

  private void passBarrier(@Nullable ProgressSet progress) throws InterruptedException {
    if (inBarrier.isHeldByCurrentThread() || !inBarrier.tryLock()) {
      throw new IllegalStateException(
          "rank " + rank + " is in a barrier already: a rank enters one at a time");
    }
    try {
      exit.enterBarrier();
      if (entered == null) {
        exchange.publish(barriersPassed.get() + 1);
        entered = manager.enterBarrier();
      }
      await(entered, progress);
      entered = null;
      barriersPassed.incrementAndGet();
    } finally {
      exit.exitBarrier();
      inBarrier.unlock();
    }
  }

  /** Puts an interrupt off, since a rank that has half joined is of no use. */
  private void joiningBarrier() {
    var _ = manager.connection().await(manager.enterBarrier(), waitingFor());
  }

  private String waitingFor() {
    return "in a barrier for the others of the job's " + size + " ranks";
  }

  private void await(CompletableFuture<?> reply, @Nullable ProgressSet progress)
      throws InterruptedException {
    Duration forever = Duration.ofNanos(Quantities.FOREVER);
    Duration stallWarning = manager.connection().stallWarning();
    if (progress != null) {
      var _ = reply.whenComplete((_, _) -> progress.signal());
    }
    if (!arrives(reply, progress, stallWarning.isZero() ? forever : stallWarning)) {
      manager.connection().warnOfStall(waitingFor());
      arrives(reply, progress, forever);
    }
    var _ = LauncherConnection.resultOf(reply);
  }

  private static boolean arrives(
      CompletableFuture<?> reply, @Nullable ProgressSet progress, Duration timeout)
      throws InterruptedException {
    if (progress != null) {
      return progress.await(reply::isDone, timeout);
    }
    try {
      reply.get(Quantities.toNanos(timeout), TimeUnit.NANOSECONDS);
    } catch (ExecutionException | TimeoutException _) {
      // The caller reports a failure.
    }
    return reply.isDone();
  }
}
