package io.jfabric.sim.nic;

import io.jfabric.AtomicType;
import io.jfabric.core.spi.RemoteAccess;
import io.jfabric.sim.machine.Chip;
import io.jfabric.sim.observe.TransferKind;

/** Posts remote accesses: chooses the engine, and charges the processor for starting it. */
final class Accesses {
  /** Gets move whole words. */
  private static final int WORD_BYTES = 4;

  /** An unaligned get shorter than this is widened into a bounce buffer. */
  private static final int BOUNCE_BYTES = 60;

  private Accesses() {}

  /** Starts an access, unless it is an atomic that the hardware lacks. */
  static boolean start(SimLink link, RemoteAccess access) {
    Costs costs = link.host.hardware.costs;
    TransferKind kind =
        switch (access.kind()) {
          case READ -> TransferKind.GET;
          case WRITE -> TransferKind.PUT;
          case ATOMIC -> TransferKind.ATOMIC;
          case MESSAGE_PULL -> TransferKind.MESSAGE_PULL;
        };
    if (kind == TransferKind.ATOMIC && !isNative(link.host.hardware.machine.chip(), access)) {
      return false;
    }
    SimDevice device = link.nic.device;
    long bytes = access.lengthBytes();
    boolean byBte =
        kind == TransferKind.MESSAGE_PULL
            || (kind != TransferKind.ATOMIC && bytes >= costs.bteThresholdBytes);
    AccessTransfer transfer = new AccessTransfer(link, access, kind, byBte);
    if (link.isWithinNode()) {
      // The processor copies while the bytes pass the memory, and the slower of the two decides.
      link.start(transfer, device.spend(costs.memoryCpuPicos));
      transfer.arriveNoSoonerThan(device.spend(costs.copyPicos(bytes)) + costs.memoryPicos);
      return true;
    }
    count(link.host.node, kind, byBte);
    long picos = byBte ? costs.btePostPicos : costs.fmaPostPicos;
    if (byBte || kind == TransferKind.GET) {
      // A put by FMA is stored by the processor.
      picos += device.registrations().register(access.localBuffer(), access.localOffset(), bytes);
    }
    if (kind == TransferKind.MESSAGE_PULL) {
      picos += costs.rendezvousPicos;
    } else if (kind == TransferKind.GET) {
      picos += alignmentPicos(link.host.node, costs, access);
    }
    link.start(transfer, device.spend(picos) + (byBte ? costs.bteStartPicos : 0));
    long storedBytes = kind == TransferKind.PUT && !byBte ? bytes : 0;
    device.spend(
        Math.max(
            costs.bookkeepingPicos + costs.copyPicos(storedBytes),
            costs.fmaStorePicos(storedBytes, costs.fmaPostPicos)));
    return true;
  }

  /** Whether the NIC has the atomic. It takes one element at a time. */
  static boolean isNative(Chip chip, RemoteAccess access) {
    AtomicType type = access.atomicType();
    if (access.lengthBytes() != type.byteSize() || type.byteSize() < Integer.BYTES) {
      return false;
    }
    if (chip == Chip.GEMINI && (type.isFloating() || type.byteSize() != Long.BYTES)) {
      return false;
    }
    return switch (access.atomicOperator()) {
      case MIN, MAX -> chip == Chip.ARIES && type != AtomicType.UINT32 && type != AtomicType.UINT64;
      case SUM -> type != AtomicType.DOUBLE;
      case BITWISE_OR, BITWISE_AND, BITWISE_XOR, READ, WRITE, SWAP_IF_EQUAL, MASKED_SWAP -> true;
      default -> false;
    };
  }

  /** What a get costs for not being whole words: a copy, or a chained get for its head and tail. */
  private static long alignmentPicos(Node node, Costs costs, RemoteAccess access) {
    long start = access.remoteOffset();
    long bytes = access.lengthBytes();
    int oddEnds = (start % WORD_BYTES == 0 ? 0 : 1) + ((start + bytes) % WORD_BYTES == 0 ? 0 : 1);
    if (oddEnds == 0) {
      return 0;
    }
    if (bytes < BOUNCE_BYTES) {
      return costs.missPicos + costs.copyPicos(bytes);
    }
    node.fmaTransfers += oddEnds;
    return oddEnds * costs.fmaPostPicos + costs.missPicos;
  }

  private static void count(Node node, TransferKind kind, boolean byBte) {
    if (kind == TransferKind.ATOMIC) {
      node.atomics++;
    } else if (byBte) {
      node.bteTransfers++;
    } else {
      node.fmaTransfers++;
    }
  }
}
