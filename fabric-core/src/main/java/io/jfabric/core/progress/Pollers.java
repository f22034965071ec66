package io.jfabric.core.progress;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A set of pollers. Each stays until it has been removed as often as it was added. */
final class Pollers {
  private static final Poller[] NO_POLLERS = {};
  private static final int[] NO_COUNTS = {};

  private Poller[] pollers = NO_POLLERS;
  private int[] additions = NO_COUNTS;

  /** The usual case, which spares a poll the array. */
  private @Nullable Poller only;

  void add(Poller poller) {
    int index = Arrays.asList(pollers).indexOf(poller);
    if (index < 0) {
      index = pollers.length;
      pollers = Arrays.copyOf(pollers, index + 1);
      additions = Arrays.copyOf(additions, index + 1);
      pollers[index] = poller;
    }
    additions[index]++;
    only = pollers.length == 1 ? poller : null;
  }

  void remove(Poller poller) {
    int index = Arrays.asList(pollers).indexOf(poller);
    if (--additions[index] == 0) {
      int later = pollers.length - index - 1;
      System.arraycopy(pollers, index + 1, pollers, index, later);
      System.arraycopy(additions, index + 1, additions, index, later);
      pollers = Arrays.copyOf(pollers, index + later);
      additions = Arrays.copyOf(additions, index + later);
      only = pollers.length == 1 ? pollers[0] : null;
    }
  }

  int poll() {
    if (only != null) {
      return only.poll();
    }
    int work = 0;
    for (Poller poller : pollers) {
      work += poller.poll();
    }
    return work;
  }
}
