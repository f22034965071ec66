package io.jfabric.sim.nic;

import io.jfabric.sim.engine.Event;
import org.jspecify.annotations.Nullable;

/** An event that may end in a NIC's inbox, from which a poll hands it to the core. */
abstract class Notice extends Event {
  /** The next in the one {@link NoticeQueue} or pool that it is in. */
  @Nullable Notice next;

  /** Calls the core, within a poll. */
  void deliver() {}

  /** Something to tell the core that is rare enough to allocate. */
  static Notice telling(Runnable call) {
    return new Notice() {
      @Override
      void deliver() {
        call.run();
      }

      @Override
      protected void fire() {}

      @Override
      protected long fingerprint() {
        return 0;
      }
    };
  }
}
