package io.jfabric.cli.soak;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.jfabric.Access;
import io.jfabric.Domain;
import io.jfabric.MemoryRegion;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * A station's region and what it must hold. The first word gives out tickets to all; after it each
 * initiator has a window of its own, so that the outcome of every access is known when it is
 * planned.
 */
final class RegionModel {
  private static final int GUARD_BYTES = 16;

  final MemoryRegion region;
  private final Station owner;
  private final byte[] image;
  private long ticketsIssued;

  RegionModel(Station owner, Domain domain, Dice dice) {
    this.owner = owner;
    image = new byte[windowStart(owner.setup.endpoints)];
    Access[] rights = Access.values();
    region =
        dice.oneIn(2)
            ? domain.allocate(image.length, rights)
            : domain.register(
                Slabs.make(dice.oneOf(Slabs.Kind.ORDINARY), image.length, Arena.ofAuto())
                    .asSlice(0, image.length),
                rights);
  }

  int sizeBytes() {
    return image.length;
  }

  int windowStart(int initiator) {
    return GUARD_BYTES + initiator * (owner.setup.windowBytes + GUARD_BYTES);
  }

  byte[] read(int offset, int bytes) {
    return Arrays.copyOfRange(image, offset, offset + bytes);
  }

  void write(Transmit write) {
    System.arraycopy(Noise.BYTES, write.noiseStart, image, write.remoteOffset, write.bytes);
  }

  /** Applies an atomic on integers. */
  void update(Transmit atomic) {
    int size = atomic.type.byteSize();
    boolean signed = atomic.type.name().startsWith("INT");
    for (int at = 0; at < atomic.bytes; at += size) {
      long old = element(image, atomic.remoteOffset + at, size);
      long operand = element(Noise.BYTES, atomic.noiseStart + at, size);
      long compare = atomic.compare == null ? 0 : element(atomic.compare, at, size);
      int order = signed ? Long.compare(operand, old) : Long.compareUnsigned(operand, old);
      long updated =
          switch (atomic.operator) {
            case SUM -> old + operand;
            case PRODUCT -> old * operand;
            case MIN -> order < 0 ? operand : old;
            case MAX -> order > 0 ? operand : old;
            case BITWISE_OR -> old | operand;
            case BITWISE_AND -> old & operand;
            case BITWISE_XOR -> old ^ operand;
            case READ -> old;
            case WRITE -> operand;
            case SWAP_IF_EQUAL -> compare == old ? operand : old;
            case SWAP_IF_NOT_EQUAL -> compare != old ? operand : old;
            case MASKED_SWAP -> (operand & compare) | (old & ~compare);
            default -> throw new IllegalStateException("the model lacks " + atomic.operator);
          };
      for (int place = 0; place < size; place++) {
        image[atomic.remoteOffset + at + indexOf(place, size)] = (byte) (updated >> (8 * place));
      }
    }
  }

  /** Extends the sign, which keeps the unsigned order too. */
  static long element(byte[] bytes, int offset, int size) {
    long value = bytes[offset + indexOf(size - 1, size)];
    for (int place = size - 2; place >= 0; place--) {
      value = (value << 8) | (bytes[offset + indexOf(place, size)] & 0xFF);
    }
    return value;
  }

  private static int indexOf(int place, int size) {
    return ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN) ? place : size - 1 - place;
  }

  /** Checks that an access has taken effect, unless a later one may have changed its range. */
  void checkLanded(Transmit access, String occasion) {
    if (access.from.planner.isLastOnItsRange(access)
        && firstWrongByte(access.remoteOffset, access.bytes) >= 0) {
      throw new Violation(access + ": its bytes were not in place " + occasion);
    }
  }

  /** Checks the windows and their guards, but for the windows where an access has failed. */
  void checkContents(List<Station> stations) {
    expectImage(Long.BYTES, GUARD_BYTES - Long.BYTES);
    for (Station initiator : stations) {
      int start = windowStart(initiator.index);
      int skippedBytes = initiator.sender.lostAccessTo(owner) ? owner.setup.windowBytes : 0;
      expectImage(start + skippedBytes, owner.setup.windowBytes + GUARD_BYTES - skippedBytes);
    }
  }

  /**
   * Checks that no ticket was drawn twice, and none skipped.
   *
   * @param unknown how many more were asked for by operations that failed
   */
  void checkTickets(long[] drawn, int unknown) {
    long issued = region.segment().get(JAVA_LONG_UNALIGNED, 0);
    long surplus = issued - ticketsIssued - drawn.length;
    Violation.check(
        surplus >= 0 && surplus <= unknown, owner, "its shared word lost or gained an update");
    Arrays.sort(drawn);
    long last = ticketsIssued - 1;
    for (long ticket : drawn) {
      Violation.check(
          ticket > last && ticket < issued, owner, "fetching adds on its shared word overlapped");
      last = ticket;
    }
    ticketsIssued = issued;
  }

  private void expectImage(int offset, int bytes) {
    long at = firstWrongByte(offset, bytes);
    if (at >= 0) {
      throw new Violation(owner + ": byte " + (offset + at) + " of its region is wrong");
    }
  }

  private long firstWrongByte(int offset, int bytes) {
    long end = (long) offset + bytes;
    return MemorySegment.mismatch(
        region.segment(), offset, end, MemorySegment.ofArray(image), offset, end);
  }
}
