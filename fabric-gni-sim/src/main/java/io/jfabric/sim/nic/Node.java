package io.jfabric.sim.nic;

import io.jfabric.sim.NicStatistics;
import io.jfabric.sim.machine.MachineSpec;
import io.jfabric.sim.machine.Parameter;
import io.jfabric.sim.network.FluidQueue;
import org.jspecify.annotations.Nullable;

/** The hardware that a node's ranks share: the stages of its NIC, and its memory. */
final class Node {
  private record Snapshot(
      long bytesSent,
      long bytesReceived,
      long messages,
      long fmaTransfers,
      long bteTransfers,
      long atomics,
      long datagrams,
      long stalls,
      long creditStalls,
      long retries,
      long registrationHits,
      long registrationMisses)
      implements NicStatistics {}

  final int number;
  final FluidQueue injection;
  final FluidQueue ejection;

  /** HyperTransport or PCIe and the memory behind it, which both directions share. */
  private final FluidQueue hostBus;

  final FluidQueue fmaPut;
  private final MachineSpec machine;

  // Made on first use, since a rank that sends only short messages needs none of them.
  private @Nullable FluidQueue fmaGet;
  private @Nullable FluidQueue bte;
  private @Nullable FluidQueue memory;
  private @Nullable TranslationCache translations;

  long bytesSent;
  long bytesReceived;
  long messages;
  long fmaTransfers;
  long bteTransfers;
  long atomics;
  long datagrams;
  long creditStalls;
  long retries;
  long registrationHits;
  long registrationMisses;

  Node(int number, MachineSpec machine) {
    this.number = number;
    injection = stage(machine, Parameter.NIC_GBPS);
    ejection = stage(machine, Parameter.NIC_GBPS);
    hostBus = stage(machine, Parameter.HOST_GBPS);
    fmaPut = stage(machine, Parameter.FMA_NODE_GBPS);
    this.machine = machine;
  }

  FluidQueue fmaGet() {
    if (fmaGet == null) {
      fmaGet = stage(machine, Parameter.FMA_GET_GBPS);
    }
    return fmaGet;
  }

  FluidQueue bte() {
    if (bte == null) {
      bte = stage(machine, Parameter.BTE_GBPS);
    }
    return bte;
  }

  FluidQueue memory() {
    if (memory == null) {
      memory = stage(machine, Parameter.MEMORY_GBPS);
    }
    return memory;
  }

  long prefetchSending() {
    return fmaPut.prefetch() + hostBus.prefetch() + injection.prefetch();
  }

  long prefetchReceiving() {
    return ejection.prefetch() + hostBus.prefetch();
  }

  /** Queues a short transfer between memory and the NIC, and returns when it will have passed. */
  long crossHostBus(long nowPicos, long bytes) {
    return hostBus.carry(nowPicos, bytes, 0, false);
  }

  /**
   * Likewise for a piece of a long one, whose pages compete for the NIC's translation cache.
   *
   * @param stream the same for all transfers from one rank to another
   * @param stretch how many times longer the network makes it take
   */
  long streamOverHostBus(long stream, long wholeBytes, long nowPicos, long bytes, double stretch) {
    if (translations == null) {
      translations = new TranslationCache(machine);
    }
    double slowdown = stretch * translations.slowdown(stream, wholeBytes, nowPicos);
    long passedPicos =
        hostBus.carry(nowPicos, bytes, (long) (slowdown * hostBus.servicePicos(bytes)), true);
    translations.keep(stream, wholeBytes, passedPicos);
    return passedPicos;
  }

  NicStatistics snapshot() {
    return new Snapshot(
        bytesSent,
        bytesReceived,
        messages,
        fmaTransfers,
        bteTransfers,
        atomics,
        datagrams,
        injection.stalls() + ejection.stalls(),
        creditStalls,
        retries,
        registrationHits,
        registrationMisses);
  }

  private static FluidQueue stage(MachineSpec machine, Parameter rate) {
    return new FluidQueue(machine.get(rate), (long) machine.get(Parameter.ROUTER_BUFFER_BYTES));
  }
}
