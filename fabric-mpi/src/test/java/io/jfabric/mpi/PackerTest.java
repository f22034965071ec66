package io.jfabric.mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Packer;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Packs and unpacks random layouts in every kind of buffer, against a list of byte offsets. */
class PackerTest {
  private static final int ROUNDS = 120;
  private static final int PACKED_AT = 3;

  private final Packer packer = new Packer();

  /** A layout, with the offset of each byte of one item in packing order. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Layout(TypeMap type, int[] offsets) {
    static Layout random(SplittableRandom random) {
      // Mostly whole elements of any array, and now and then not.
      int unit = random.nextInt(4) == 0 ? 1 << random.nextInt(3) : Long.BYTES;
      Layout layout =
          unit == Long.BYTES && random.nextInt(3) == 0
              ? new Layout(TypeMap.of(Element.INT), new int[] {0, 1, 2, 3})
              : new Layout(TypeMap.BYTE, new int[] {0}).repeated(unit, 1);
      for (int depth = random.nextInt(1, 4); depth > 0; depth--) {
        int most = Math.max(1, (random.nextBoolean() ? 12_000 : 60) / layout.offsets.length);
        int extent = (int) layout.type.extent();
        layout =
            switch (random.nextInt(3)) {
              case 0 ->
                  layout.repeated(
                      random.nextInt(most) + 1,
                      (extent + unit * random.nextInt(3)) * (random.nextInt(4) == 0 ? -1 : 1));
              case 1 ->
                  layout.scattered(random, Math.min(most, random.nextInt(4) == 0 ? 900 : 40), unit);
              default ->
                  new Layout(
                      layout.type.resized(layout.type.lowerBound(), extent + unit), layout.offsets);
            };
      }
      return layout;
    }

    Layout repeated(int times, int stride) {
      return new Layout(
          TypeMap.of(List.of(new TypeMap.Block(0, 1, type)), times, stride, false),
          offsetsOf(0, times, stride).toArray());
    }

    /** Blocks from the highest down, of which a few are long and some empty. */
    Layout scattered(SplittableRandom random, int most, int unit) {
      List<TypeMap.Block> blocks = new ArrayList<>();
      int extent = (int) type.extent();
      int at = 0;
      for (int left = random.nextInt(most) + 1; left > 0; left--) {
        int count =
            random.nextInt(Math.max(12, most)) == 0 ? 700 / offsets.length : random.nextInt(3);
        count = at == 0 ? 1 : count;
        blocks.addFirst(new TypeMap.Block(at, count, type));
        at += count * extent + unit * random.nextInt(2);
      }
      return new Layout(
          TypeMap.of(blocks, 1, 0, false),
          blocks.stream()
              .flatMapToInt(b -> offsetsOf((int) b.displacement(), (int) b.count(), extent))
              .toArray());
    }

    IntStream offsetsOf(int base, int count, int stride) {
      return IntStream.range(0, count)
          .flatMap(item -> IntStream.of(offsets).map(offset -> base + item * stride + offset));
    }
  }

  static Stream<Named<IntFunction<View>>> buffers() {
    Stream<Named<IntFunction<View>>> arrays =
        Stream.of(Element.values())
            .filter(element -> element.primitive() == element)
            .map(
                element ->
                    Named.of(
                        element + " array",
                        bytes -> View.of(element.newArray(bytes / element.packedBytes() + 1))));
    return Stream.concat(
        arrays,
        Stream.of(
            Named.of("direct", bytes -> View.of(ByteBuffer.allocateDirect(bytes))),
            Named.of("later booleans", bytes -> View.of(new boolean[bytes + 5]).from(5)),
            Named.of("later ints", bytes -> View.of(new int[bytes + 1]).from(4)),
            Named.of("amid a long", bytes -> View.of(new long[bytes + 1]).from(3)),
            Named.of(
                "slice with its parent",
                bytes -> View.of(ByteBuffer.allocate(bytes + 9).slice(9, bytes)).withParent()),
            Named.of(
                "ints on bytes", bytes -> View.of(ByteBuffer.allocate(bytes + 4).asIntBuffer()))));
  }

  @ParameterizedTest
  @MethodSource("buffers")
  void movesExactlyTheBytesOfTheLayout(IntFunction<View> buffers) {
    SplittableRandom random = new SplittableRandom(7);
    for (int round = 0; round < ROUNDS; round++) {
      Layout layout = Layout.random(random);
      int count = random.nextInt(1, Math.max(4, (round % 2) * 12_000 / layout.offsets.length));
      int base = Long.BYTES * random.nextInt(3) - (int) layout.type.lowerBound();
      int[] offsets = layout.offsetsOf(base, count, (int) layout.type.extent()).toArray();
      int bytes = IntStream.of(offsets).max().orElseThrow() + 1;
      View items = buffers.apply(bytes);
      int values = items.arrayElement() == Element.BOOLEAN ? 2 : 256;
      byte[] contents = randomBytes(random, bytes, values);
      items.write(0, MemorySegment.ofArray(contents), 0, bytes);
      int packedBytes = PACKED_AT + offsets.length;
      MemorySegment packed =
          round % 3 == 0
              ? Arena.ofAuto().allocate(packedBytes)
              : MemorySegment.ofArray(new byte[packedBytes + 1]).asSlice(1);

      packer.pack(items, base, count, layout.type, packed, PACKED_AT);
      byte[] expected = new byte[packedBytes];
      for (int index = 0; index < offsets.length; index++) {
        expected[PACKED_AT + index] = contents[offsets[index]];
      }
      assertThat(packed.toArray(JAVA_BYTE)).as("packed in round %s", round).isEqualTo(expected);

      int sent = random.nextBoolean() ? offsets.length : random.nextInt(offsets.length);
      byte[] message = randomBytes(random, packedBytes, values);
      packed.copyFrom(MemorySegment.ofArray(message));
      packer.unpack(packed, PACKED_AT, sent, items, base, count, layout.type);
      for (int index = 0; index < sent; index++) {
        contents[offsets[index]] = message[PACKED_AT + index];
      }
      byte[] unpacked = new byte[bytes];
      items.read(0, MemorySegment.ofArray(unpacked), 0, bytes);
      assertThat(unpacked).as("unpacked in round %s", round).isEqualTo(contents);
    }
  }

  private static byte[] randomBytes(SplittableRandom random, int length, int values) {
    byte[] bytes = new byte[length];
    for (int index = 0; index < length; index++) {
      bytes[index] = (byte) random.nextInt(values);
    }
    return bytes;
  }
}
