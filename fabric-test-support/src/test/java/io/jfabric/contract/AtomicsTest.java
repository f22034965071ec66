package io.jfabric.contract;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Access;
import io.jfabric.AtomicForm;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.Completion;
import io.jfabric.ErrorCode;
import io.jfabric.MemoryRegion;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.Progress;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Future;

class AtomicsTest {
  private static final int GUARD_BYTES = 8;
  private static final double[] REALS = {
    0,
    -0.0,
    1,
    -1.5,
    0.1,
    3e38,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    Double.NEGATIVE_INFINITY,
    Double.NaN
  };

  @OnEveryProvider
  void everyOperatorOnEveryTypeAgreesWithTheModel(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      SplittableRandom random = new SplittableRandom(11);
      List<MemoryRegion> regions =
          RemoteMemoryTest.regionsOfEveryKind(rig, bob.domain, 8_000, Access.values());
      int pairs = 0;
      for (AtomicForm form : AtomicForm.values()) {
        for (AtomicOperator operator : AtomicOperator.values()) {
          for (AtomicType type : AtomicType.values()) {
            if (form.supports(operator, type)) {
              pairs++;
              for (MemoryRegion region : regions) {
                // One element is what hardware offloads; 700 wide ones take several frames.
                int elements =
                    region == regions.get(pairs % 4)
                        ? 700
                        : region == regions.get((pairs + 1) % 4) ? 100 : 1;
                check(alice, alice.peer(bob), region, form, operator, type, elements, random);
              }
            }
          }
        }
      }
      assertThat(pairs).isEqualTo(104 + 114 + 68);
    }
  }

  private static void check(
      Node initiator,
      Peer peer,
      MemoryRegion region,
      AtomicForm form,
      AtomicOperator operator,
      AtomicType type,
      int elements,
      SplittableRandom random) {
    int size = type.byteSize();
    int bytes = elements * size;
    long offset = GUARD_BYTES + (long) random.nextInt(8) * size;
    MemorySegment before = awkwardValues(type, elements, random);
    MemorySegment operands = awkwardValues(type, elements, random);
    MemorySegment compares = awkwardValues(type, elements, random);
    MemorySegment results = Bytes.zeros(bytes + GUARD_BYTES).fill((byte) 0x5A);
    MemorySegment guard = Bytes.zeros(GUARD_BYTES).fill((byte) 0x5A);
    region.segment().fill((byte) 0x5A).asSlice(offset).copyFrom(before);

    Operation atomic =
        Operation.create().atomic(peer, region.key(), offset, operator, type).context("a");
    if (operator != AtomicOperator.READ) {
      atomic.buffer(operands, 0, 1).buffer(operands, 1, bytes - 1);
    }
    if (form != AtomicForm.BASE) {
      atomic.result(results, 0, bytes);
    }
    initiator.post(form == AtomicForm.COMPARE ? atomic.compare(compares) : atomic);
    initiator.done("a");

    for (long at = 0; at < bytes; at += size) {
      long expected =
          AtomicModel.apply(
              operator,
              type,
              get(before, at, size),
              get(operands, at, size),
              get(compares, at, size));
      long actual = get(region.segment(), offset + at, size);
      if (canonical(type, actual) != canonical(type, expected)) {
        throw new AssertionError(
            "%s %s on %s: target %x, operand %x and compare %x gave %x, not %x"
                .formatted(
                    form,
                    operator,
                    type,
                    get(before, at, size),
                    get(operands, at, size),
                    get(compares, at, size),
                    actual,
                    expected));
      }
    }
    Bytes.assertSame(region.segment().asSlice(offset - GUARD_BYTES, GUARD_BYTES), guard);
    Bytes.assertSame(region.segment().asSlice(offset + bytes, GUARD_BYTES), guard);
    Bytes.assertSame(results.asSlice(bytes), guard);
    if (form != AtomicForm.BASE) {
      Bytes.assertSame(results.asSlice(0, bytes), before);
    }
  }

  /** Which NaN an operation gives is the processor's choice. */
  private static long canonical(AtomicType type, long bits) {
    return switch (type) {
      case FLOAT -> Float.floatToIntBits(Float.intBitsToFloat((int) bits));
      case DOUBLE -> Double.doubleToLongBits(Double.longBitsToDouble(bits));
      default -> bits << (64 - 8 * type.byteSize());
    };
  }

  private static MemorySegment awkwardValues(
      AtomicType type, int elements, SplittableRandom random) {
    int size = type.byteSize();
    long signBit = 1L << (8 * size - 1);
    long[] integers = {0, 1, -1, 2, -7, signBit, signBit - 1, random.nextLong()};
    ByteBuffer values = ByteBuffer.allocate(elements * size).order(ByteOrder.nativeOrder());
    while (values.hasRemaining()) {
      long bits =
          type.isFloating()
              ? AtomicModel.bitsOf(size == 4, REALS[random.nextInt(REALS.length)])
              : integers[random.nextInt(integers.length)];
      switch (size) {
        case 1 -> values.put((byte) bits);
        case 2 -> values.putShort((short) bits);
        case 4 -> values.putInt((int) bits);
        default -> values.putLong(bits);
      }
    }
    return MemorySegment.ofBuffer(values.flip());
  }

  private static long get(MemorySegment segment, long offset, int size) {
    return switch (size) {
      case 1 -> segment.get(JAVA_BYTE, offset);
      case 2 -> segment.get(JAVA_SHORT_UNALIGNED, offset);
      case 4 -> segment.get(JAVA_INT_UNALIGNED, offset);
      default -> segment.get(JAVA_LONG_UNALIGNED, offset);
    };
  }

  /**
   * The same memory is reached by two keys, one that a provider may offload and one that it may
   * not.
   */
  @OnEveryProvider
  void offloadedAndEmulatedUpdatesOfOneWordLoseNothing(String provider) throws Exception {
    int adds = 2_000;
    try (Rig rig = new Rig(provider, hints -> hints.progress(Progress.AUTO))) {
      Node target = rig.node();
      MemoryRegion allocated = rig.own(target.domain.allocate(8, Access.values()));
      MemoryRegion registered =
          rig.own(target.domain.register(allocated.segment(), Access.values()));
      List<Future<?>> adders = new ArrayList<>();
      for (MemoryRegion region : List.of(allocated, registered, registered)) {
        Node adder = rig.node();
        // A 16-bit add is emulated by every NIC, and carries into nothing here.
        boolean narrow = adders.size() == 2 && ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;
        Operation add =
            Operation.create()
                .atomic(
                    adder.peer(target),
                    region.key(),
                    0,
                    AtomicOperator.SUM,
                    narrow ? AtomicType.UINT16 : AtomicType.INT64)
                .buffer(narrow ? MemorySegment.ofArray(new short[] {1}) : Bytes.longs(1));
        adders.add(
            Rig.inBackground(
                () -> {
                  for (int i = 0; i < adds; i++) {
                    adder.endpoint.blocking().perform(add, Completion.create(), Rig.PATIENCE);
                  }
                  return null;
                }));
      }
      for (Future<?> adder : adders) {
        adder.get();
      }
      assertThat(allocated.segment().get(JAVA_LONG, 0)).isEqualTo(3L * adds);
    }
  }

  @OnEveryProvider
  void theLastBytesOfARaggedRegionCanBeUpdatedAndNoneBeyond(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      for (MemoryRegion region :
          RemoteMemoryTest.regionsOfEveryKind(rig, bob.domain, 5, Access.values())) {
        MemorySegment three = MemorySegment.ofArray(new byte[] {3});
        for (int offset = 4; offset <= 5; offset++) {
          alice.post(
              Operation.create()
                  .atomic(
                      alice.peer(bob), region.key(), offset, AtomicOperator.SUM, AtomicType.UINT8)
                  .buffer(three)
                  .inject()
                  .context(offset));
        }
        alice.done(4);
        alice.failed(5, ErrorCode.EACCES);
        assertThat(region.segment().toArray(JAVA_BYTE)).containsExactly(0, 0, 0, 0, 3);
      }
    }
  }
}
