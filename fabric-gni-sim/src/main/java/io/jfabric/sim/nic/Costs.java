package io.jfabric.sim.nic;

import io.jfabric.sim.engine.Picos;
import io.jfabric.sim.machine.MachineSpec;
import io.jfabric.sim.machine.Parameter;

/** A machine's parameters in the engine's units, for the paths that every transfer takes. */
final class Costs {
  final long nicPicos;
  final long transactionPicos;
  final long hostPicos;
  final long hostReadPicos;
  final long atomicPicos;
  final long bteThresholdBytes;
  final long bteStartPicos;
  final long bteDescriptorPicos;
  final int maxPayloadBytes;
  final int credits;
  final int attempts;
  final long responseTimeoutPicos;
  final long datagramPicos;
  final long sendPicos;
  final long receivePicos;
  final long missPicos;
  final long fmaPostPicos;
  final long bookkeepingPicos;
  final long btePostPicos;
  final long completionPicos;
  final long rendezvousPicos;
  final long memoryPicos;
  final long memoryCpuPicos;
  private final double copyPicosPerByte;
  private final double fmaPicosPerByte;

  Costs(MachineSpec machine) {
    nicPicos = machine.picos(Parameter.NIC_NS);
    transactionPicos = machine.picos(Parameter.NIC_TRANSACTION_NS);
    hostPicos = machine.picos(Parameter.HOST_NS);
    hostReadPicos = machine.picos(Parameter.HOST_READ_NS);
    atomicPicos = machine.picos(Parameter.ATOMIC_NS);
    bteThresholdBytes = (long) machine.get(Parameter.BTE_THRESHOLD_BYTES);
    bteStartPicos = machine.picos(Parameter.BTE_START_NS);
    bteDescriptorPicos = machine.picos(Parameter.BTE_DESCRIPTOR_NS);
    maxPayloadBytes = machine.whole(Parameter.SMSG_BYTES) - 1;
    credits = machine.whole(Parameter.SMSG_CREDITS);
    attempts = machine.whole(Parameter.TRANSMIT_ATTEMPTS);
    responseTimeoutPicos = machine.picos(Parameter.RESPONSE_TIMEOUT_NS);
    datagramPicos = machine.picos(Parameter.DATAGRAM_NS);
    sendPicos = machine.picos(Parameter.CPU_SEND_NS);
    receivePicos = machine.picos(Parameter.CPU_RECEIVE_NS);
    missPicos = machine.picos(Parameter.CPU_MISS_NS);
    fmaPostPicos = machine.picos(Parameter.CPU_FMA_NS);
    bookkeepingPicos = machine.picos(Parameter.CPU_BOOKKEEPING_NS);
    btePostPicos = machine.picos(Parameter.CPU_BTE_NS);
    completionPicos = machine.picos(Parameter.CPU_COMPLETION_NS);
    rendezvousPicos = machine.picos(Parameter.CPU_RENDEZVOUS_NS);
    memoryPicos = machine.picos(Parameter.MEMORY_NS);
    memoryCpuPicos = machine.picos(Parameter.MEMORY_CPU_NS);
    copyPicosPerByte = Picos.perByte(machine.get(Parameter.CPU_COPY_GBPS));
    fmaPicosPerByte = Picos.perByte(machine.get(Parameter.FMA_PUT_GBPS));
  }

  /** What a core takes to copy within memory. */
  long copyPicos(long bytes) {
    return (long) (bytes * copyPicosPerByte);
  }

  /** How long a core is held up beyond a time that it spends anyway, to store bytes to the NIC. */
  long fmaStorePicos(long bytes, long overlappedPicos) {
    return Math.max(0, (long) (bytes * fmaPicosPerByte) - overlappedPicos);
  }
}
