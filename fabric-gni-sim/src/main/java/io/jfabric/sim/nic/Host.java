package io.jfabric.sim.nic;

import io.jfabric.Address;
import io.jfabric.core.spi.Device;
import io.jfabric.sim.engine.RankProcess;
import io.jfabric.sim.engine.SmallSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One life of one rank, as the owner of devices. */
public final class Host {
  final Hardware hardware;
  final RankProcess process;
  final Node node;
  final int rank;
  final Set<SimDevice> devices = new SmallSet<>();
  boolean killed;
  private final int life;
  private long openedNics;

  /** The ends that it has closed and whose peers have yet to hear of that. Null if none. */
  private @Nullable Set<SimLink> parting;

  Host(Hardware hardware, RankProcess process, Node node, int life) {
    this.hardware = hardware;
    this.process = process;
    this.node = node;
    this.rank = process.rank();
    this.life = life;
  }

  /**
   * Opens a device. Called without the lock.
   *
   * @param endsWithMain whether the rank's exit closes it; a kill always does
   */
  public Device openDevice(boolean endsWithMain, boolean warnsOfStalls, Daemons daemons) {
    hardware.threads.enter();
    try {
      SimDevice device = new SimDevice(this, endsWithMain, warnsOfStalls, daemons);
      devices.add(device);
      return device;
    } finally {
      hardware.threads.leave();
    }
  }

  /** The rank has exited. What its links have taken still leaves, and then its peers are told. */
  public void exit() {
    for (SimDevice device : List.copyOf(devices)) {
      if (device.endsWithMain) {
        device.shutDown("the peer's rank has exited");
      }
    }
  }

  /** The rank dies on the spot, with whatever has not left its node. */
  public void kill() {
    killed = true;
    for (SimDevice device : List.copyOf(devices)) {
      device.die();
    }
    if (parting != null) {
      parting.forEach(SimLink::die);
      parting = null;
    }
  }

  /** Tells the rank's threads to poll again, after a pause. */
  public void nudge() {
    devices.forEach(SimDevice::signal);
  }

  void beginParting(SimLink link) {
    if (parting == null) {
      parting = new SmallSet<>();
    }
    parting.add(link);
  }

  void endParting(SimLink link) {
    if (parting != null && parting.remove(link) && parting.isEmpty()) {
      parting = null;
    }
  }

  Address nextAddress() {
    return Addresses.of(hardware.name, rank, life, openedNics++);
  }

  /** Starts the threads of automatic progress. */
  @FunctionalInterface
  public interface Daemons {
    void start(String name, Runnable task);
  }
}
