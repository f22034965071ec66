package io.jfabric.core.progress;

import io.jfabric.ProgressSource;
import io.jfabric.log.Loggers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** The application's progress sources in one progress set. They run without the domain's lock. */
final class Sources {
  private static final Logger LOG = Loggers.of(Sources.class);

  private final DomainLock lock;

  // Replaced and never changed, since a pass walks it without the lock.
  private List<Source> sources = List.of();
  private int waiterCount;

  Sources(DomainLock lock) {
    this.lock = lock;
  }

  boolean isEmpty() {
    return sources.isEmpty();
  }

  /** Counts a waiter that needs these sources in (+1) or out (-1). */
  void countWaiter(int change) {
    waiterCount += change;
  }

  boolean isAwaited() {
    return waiterCount > 0;
  }

  void add(ProgressSource source) {
    Source known = find(source);
    if (known == null) {
      List<Source> more = new ArrayList<>(sources);
      more.add(new Source(source));
      sources = more;
    } else {
      known.additions++;
    }
  }

  void remove(ProgressSource source) {
    Source known = find(source);
    if (known == null) {
      throw new IllegalArgumentException(
          source
              + " is not in this progress set; remove the very object that was added, as often as it was");
    }
    if (--known.additions == 0) {
      sources = sources.stream().filter(other -> other != known).toList();
    }
  }

  void clear() {
    sources = List.of();
  }

  int run() {
    int work = 0;
    List<Source> pass = sources;
    for (int i = 0; i < pass.size(); i++) {
      work += pass.get(i).run();
    }
    return work;
  }

  private @Nullable Source find(ProgressSource source) {
    return sources.stream().filter(known -> known.source == source).findFirst().orElse(null);
  }

  private final class Source {
    final ProgressSource source;
    int additions = 1;
    private boolean running;
    private boolean failedBefore;

    Source(ProgressSource source) {
      this.source = source;
    }

    int run() {
      if (running || additions == 0) {
        return 0;
      }
      running = true;
      lock.leave();
      try {
        return Math.max(0, source.progress());
      } catch (RuntimeException e) {
        if (!failedBefore) {
          LOG.warn(
              "The progress source {} failed; it stays in its set, and later failures are not logged",
              source,
              e);
        }
        failedBefore = true;
        return 0;
      } finally {
        lock.enter();
        running = false;
      }
    }
  }
}
