package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.OperatingSystemMXBean;
import io.jfabric.Access;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.Completion;
import io.jfabric.CompletionLevel;
import io.jfabric.Counted;
import io.jfabric.Counter;
import io.jfabric.Domain;
import io.jfabric.ErrorCode;
import io.jfabric.MemoryRegion;
import io.jfabric.Operation;
import io.jfabric.Ordering;
import io.jfabric.Peer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

class RemoteMemoryTest {
  private static final Access[] BOTH = Access.values();

  /**
   * Registered memory of each kind, and allocated memory: each takes another path on some provider.
   */
  static List<MemoryRegion> regionsOfEveryKind(
      Rig rig, Domain domain, int bytes, Access... access) {
    return List.of(
        rig.own(domain.register(Bytes.zeros(bytes), access)),
        rig.own(domain.register(Arena.ofAuto().allocate(bytes + 1, 8).asSlice(1), access)),
        rig.own(domain.register(Arena.ofAuto().allocate(bytes, 8), access)),
        rig.own(domain.allocate(bytes, access)));
  }

  @OnEveryProvider
  void accessesOfAnyAlignmentTakeEffectInThePromisedOrder(String provider) throws Exception {
    try (Rig rig = new Rig(provider, hints -> hints.ordering(Ordering.values()))) {
      Node alice = rig.node();
      Node bob = rig.node();
      SplittableRandom random = new SplittableRandom(3);
      for (MemoryRegion region : regionsOfEveryKind(rig, bob.domain, 100_003, BOTH)) {
        MemorySegment model = Bytes.zeros(100_003);
        IdentityHashMap<MemorySegment, MemorySegment> reads = new IdentityHashMap<>();
        for (int i = 0; i < 150; i++) {
          int length = random.nextInt(random.nextBoolean() ? 70 : 60_000);
          int offset = random.nextInt(100_003 - length + 1);
          MemorySegment buffer = Bytes.random(i, length);
          Operation access = Operation.create();
          if (random.nextBoolean()) {
            access.write(alice.peer(bob), region.key(), offset);
            model.asSlice(offset, length).copyFrom(buffer);
          } else {
            access.read(alice.peer(bob), region.key(), offset);
            reads.put(buffer, Bytes.zeros(length).copyFrom(model.asSlice(offset, length)));
          }
          alice.post(
              access.buffer(buffer, 0, length / 3).buffer(buffer, length / 3, length - length / 3));
        }
        bob.receive(1, 0, "after");
        alice.send(bob, 1, Bytes.zeros(0), null);

        bob.done("after");
        Bytes.assertSame(region.segment(), model);
        alice.done(151, "accesses and the send");
        reads.forEach(Bytes::assertSame);
      }
    }
  }

  @OnEveryProvider
  void aFencedSendArrivesAfterTheWritesBeforeIt(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      for (MemoryRegion region : regionsOfEveryKind(rig, bob.domain, Bytes.LARGE, BOTH)) {
        bob.receive(1, 0, "r");
        alice.post(
            Operation.create()
                .write(alice.peer(bob), region.key(), 0)
                .buffer(Bytes.random(1, Bytes.LARGE)));
        alice.post(Operation.create().send(alice.peer(bob)).tag(1).fence());
        bob.done("r");
        Bytes.assertSame(region.segment(), Bytes.random(1, Bytes.LARGE));
      }
    }
  }

  @OnEveryProvider
  void aThirdEndpointThatIsToldAfterDeliveryReadsTheNewBytes(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node writer = rig.node();
      Node target = rig.node();
      Node reader = rig.node();
      for (MemoryRegion region : regionsOfEveryKind(rig, target.domain, Bytes.LARGE, BOTH)) {
        MemorySegment bytes = Bytes.random(region.key(), Bytes.LARGE);
        writer.post(
            Operation.create()
                .write(writer.peer(target), region.key(), 0)
                .buffer(bytes)
                .level(CompletionLevel.DELIVERY)
                .context("w"));
        writer.done("w");
        MemorySegment tail = Bytes.zeros(8);
        assertThat(
                reader.endpoint.tryRead(
                    tail, reader.peer(target), region.key(), Bytes.LARGE - 8, "g"))
            .isTrue();
        reader.done("g");
        Bytes.assertSame(tail, bytes.asSlice(Bytes.LARGE - 8));
      }
    }
  }

  @OnEveryProvider
  void aBadAccessFailsWithItsCauseIsCountedAndTouchesNothing(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Domain domain = rig.domain();
      Counter counter = rig.own(domain.openCounter());
      Node alice =
          rig.node(domain, builder -> builder.counter(counter, Counted.READ, Counted.WRITE));
      Node bob = rig.node();
      Peer target = alice.peer(bob);
      long failures = 0;
      for (int length : new int[] {5, Bytes.LARGE}) {
        MemorySegment bytes = Bytes.random(1, length);
        for (MemoryRegion region :
            regionsOfEveryKind(rig, bob.domain, length, Access.REMOTE_WRITE)) {
          Map<String, Operation> accesses = new LinkedHashMap<>();
          accesses.put(
              "no open region at the peer has that key",
              Operation.create().write(target, region.key() ^ 256, 0));
          accesses.put(
              "size in bytes is " + length, Operation.create().write(target, region.key(), 1));
          accesses.put(
              "past the end", Operation.create().write(target, region.key(), Long.MAX_VALUE));
          accesses.put("REMOTE_READ", Operation.create().read(target, region.key(), 0));
          accesses.put(
              "without Access",
              Operation.create()
                  .atomic(target, region.key(), 0, AtomicOperator.SUM, AtomicType.INT8)
                  .result(Bytes.zeros(length)));
          accesses.forEach(
              (cause, access) -> {
                alice.post(access.buffer(bytes).context(cause));
                assertThat(alice.failed(cause, ErrorCode.EACCES).errorMessage()).contains(cause);
              });
          Bytes.assertSame(region.segment(), Bytes.zeros(length));

          alice.post(
              Operation.create().write(target, region.key(), 0).buffer(bytes).context("good"));
          alice.done("good");
          region.close();
          alice.post(
              Operation.create().write(target, region.key(), 0).buffer(bytes).context("closed"));
          alice.failed("closed", ErrorCode.EACCES);
          failures += accesses.size() + 1;
          assertThat(counter.readErrors()).isEqualTo(failures);
        }
      }
      bob.assertQuiet();
    }
  }

  @OnEveryProvider
  void theTargetSeesDataAndCountsOnEveryKindOfRegion(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Domain domain = rig.domain();
      Counter reads = rig.own(domain.openCounter());
      Counter writes = rig.own(domain.openCounter());
      Counter regionWrites = rig.own(domain.openCounter());
      Node bob =
          rig.node(
              domain,
              builder ->
                  builder
                      .counter(reads, Counted.REMOTE_READ)
                      .counter(writes, Counted.REMOTE_WRITE));
      for (MemoryRegion region : regionsOfEveryKind(rig, domain, Bytes.LARGE, BOTH)) {
        region.countWrites(regionWrites);
        alice.post(
            Operation.create()
                .write(alice.peer(bob), region.key(), 0)
                .buffer(Bytes.random(1, Bytes.LARGE))
                .data(-7));
        Completion entry = bob.done(null);
        assertThat(List.of(entry.data(), entry.length())).containsExactly(-7L, (long) Bytes.LARGE);
        Bytes.assertSame(region.segment(), Bytes.random(1, Bytes.LARGE));
        alice.post(Operation.create().read(alice.peer(bob), region.key(), 0));
        alice.post(
            Operation.create()
                .atomic(alice.peer(bob), region.key(), 0, AtomicOperator.SUM, AtomicType.INT64)
                .buffer(Bytes.longs(1))
                .result(Bytes.longs(0)));
        alice.done(3, "accesses");
      }
      rig.until(() -> reads.read() == 8);
      assertThat(List.of(writes.read(), regionWrites.read())).containsExactly(4L, 8L);
    }
  }

  @OnEveryProvider
  void offsetsAndLengthsGoPastFourGibibytes(String provider) throws Exception {
    long partBytes = (256 << 20) + 1;
    long bytes = 16 * partBytes;
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    assumeTrue(system.getTotalMemorySize() > 3 * bytes, "this needs 4.5 GiB of memory to itself");
    try (Arena arena = Arena.ofShared();
        Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      MemorySegment part = arena.allocate(partBytes);
      part.asSlice(partBytes - 1000).copyFrom(Bytes.random(1, 1000));
      MemoryRegion region = rig.own(bob.domain.register(arena.allocate(bytes), BOTH));
      Operation write = Operation.create().write(alice.peer(bob), region.key(), 0).context("w");
      for (int i = 0; i < 16; i++) {
        write.buffer(part);
      }
      alice.post(write);
      assertThat(alice.done("w").length()).isEqualTo(bytes).isGreaterThan(1L << 32);

      MemorySegment tail = Bytes.zeros(9);
      alice.post(
          Operation.create()
              .read(alice.peer(bob), region.key(), bytes - 9)
              .buffer(tail)
              .context("g"));
      alice.done("g");
      Bytes.assertSame(tail, part.asSlice(partBytes - 9));
      Bytes.assertSame(region.segment().asSlice(8 * partBytes, partBytes), part);
    }
  }
}
