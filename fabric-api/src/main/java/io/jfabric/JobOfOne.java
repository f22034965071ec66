package io.jfabric;

import static java.util.Objects.requireNonNull;

import io.jfabric.internal.Exits;
import io.jfabric.internal.RankLocals;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The job of a process that no launcher started. */
final class JobOfOne implements Job {
  private final Map<String, String> values = new ConcurrentHashMap<>();
  private final RankLocals locals = new RankLocals();

  @Override
  public int rank() {
    return 0;
  }

  @Override
  public int size() {
    return 1;
  }

  @Override
  public List<Integer> localRanks() {
    return List.of(0);
  }

  @Override
  public void put(String key, String value) {
    values.put(requireNonNull(key, "key"), requireNonNull(value, "value"));
  }

  @Override
  public String get(int rank, String key) {
    if (rank != 0) {
      throw new IllegalArgumentException(
          "there is no rank " + rank + ": no launcher started this process, so it is rank 0 of 1");
    }
    String value = values.get(requireNonNull(key, "key"));
    if (value == null) {
      throw new IllegalArgumentException(
          "rank 0 has published no \"" + key + "\": put it before the barrier");
    }
    return value;
  }

  @Override
  public void barrier() {}

  @Override
  public void barrier(ProgressSet progress) {
    progress.progress();
  }

  @Override
  public void abort(int exitCode, String reason) {
    System.err.println("rank 0 aborted the job: " + reason);
    Exits.fail(exitCode);
  }

  /** The tools leave it here when the first domain opens. */
  @Override
  public @Nullable Profiler profiler() {
    return locals.find(Profiler.class);
  }

  @Override
  public <T> T local(Class<T> type, Supplier<? extends T> factory) {
    return locals.get(type, factory);
  }
}
