package io.jfabric.testkit.check;

/** How hard a run is on its program. A correct program gives the same results under each. */
public enum Weather {
  /** The machine as it is, which predicts times. */
  CALM,
  /** Transfers are delayed at random, and so arrive in other orders. */
  JITTER,
  /** Jitter, no buffering of sends, any wildcard match, late remote access, and full queues. */
  HOSTILE;

  public static Weather of(boolean hostile, boolean jitter) {
    return hostile ? HOSTILE : jitter ? JITTER : CALM;
  }
}
