package io.jfabric.sim;

import java.util.List;

/** A thread that had not ended when its run failed. A snapshot. Immutable. */
public interface BlockedThread {
  /** The rank that the thread belonged to. */
  int rank();

  /** The thread itself, for its name and identity. It has been unwound since. */
  Thread thread();

  /** What it was blocked in, as the words that follow "waits for". */
  String waitingFor();

  /** Where it was, innermost frame first, without the simulator's own frames. */
  List<StackTraceElement> stack();
}
