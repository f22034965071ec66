package io.jfabric.core.progress;

import java.util.Arrays;

/** A set of pollers. Each stays until it has been removed as often as it was added. */
final class Pollers {
  private static final Poller[] NO_POLLERS = {};
  private static final int[] NO_COUNTS = {};

  private Poller[] pollers = NO_POLLERS;
  private int[] additions = NO_COUNTS;

  void add(Poller poller) {
    int index = Arrays.asList(pollers).indexOf(poller);
    if (index < 0) {
      index = pollers.length;
      pollers = Arrays.copyOf(pollers, index + 1);
      additions = Arrays.copyOf(additions, index + 1);
      pollers[index] = poller;
    }
    additions[index]++;
  }

  void remove(Poller poller) {
    int index = Arrays.asList(pollers).indexOf(poller);
    if (--additions[index] == 0) {
      int later = pollers.length - index - 1;
      System.arraycopy(pollers, index + 1, pollers, index, later);
      System.arraycopy(additions, index + 1, additions, index, later);
      pollers = Arrays.copyOf(pollers, index + later);
      additions = Arrays.copyOf(additions, index + later);
    }
  }

  int poll() {
    Poller[] polled = pollers;
    if (polled.length == 1) {
      return polled[0].poll();
    }
    int work = 0;
    for (Poller poller : polled) {
      work += poller.poll();
    }
    return work;
  }
}
