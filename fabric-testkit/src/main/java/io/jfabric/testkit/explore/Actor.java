package io.jfabric.testkit.explore;

import java.util.HashMap;
import java.util.Map;

/** What is known of one of the program's threads. */
final class Actor {
  /** The latest step that it depends on. */
  Step clock;

  /** While this is above zero, what the thread does is a handler's doing. */
  int waits;

  /** Counts what it has done other than poll and read. */
  long actions;

  long reads;

  /** Its reads since its last action, each with how much had happened at the target by then. */
  final Map<Object, Integer> idleReads = new HashMap<>();

  Actor(Step clock) {
    this.clock = clock;
  }

  void act() {
    actions++;
    idleReads.clear();
  }

  /** Tells the calling thread's places in the code apart, in the same way in every run. */
  static long callSite() {
    long[] hash = {0};
    StackWalker.getInstance()
        .forEach(
            frame ->
                hash[0] =
                    (hash[0] * 1_000_003 + frame.getClassName().hashCode()) * 8191
                        + frame.getByteCodeIndex());
    return hash[0];
  }
}
