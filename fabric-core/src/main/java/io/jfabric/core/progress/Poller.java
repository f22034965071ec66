package io.jfabric.core.progress;

/** A NIC and what waits to go out through it. Called under the domain's lock. */
public interface Poller {
  /** Does a bounded amount of work, and returns how much. */
  int poll();
}
