package io.jfabric.core.stream;

import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.progress.DeviceSleep;
import java.util.ArrayDeque;

/** Offers accesses and pulls to the provider, and reuses what stands for them there. */
public final class Offloads {
  private final DeviceSleep sleep;
  private final ArrayDeque<Offload> spares = new ArrayDeque<>(0);

  public Offloads(DeviceSleep sleep) {
    this.sleep = sleep;
  }

  /** An offload for the caller to describe, and then to {@link #tryStart}. */
  public Offload take(Offload.Client client) {
    Offload offload = spares.isEmpty() ? new Offload(spares) : spares.pop();
    offload.setClient(client);
    return offload;
  }

  /** Returns false if the provider does not do this one. */
  public boolean tryStart(VirtualChannel channel, Offload offload) {
    if (channel.link().offload(offload)) {
      sleep.wake();
      return true;
    }
    offload.recycle();
    return false;
  }
}
