package io.jfabric.bench;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jfabric.Access;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.MemoryRegion;
import io.jfabric.Operation;
import java.lang.foreign.MemorySegment;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;

/** Reads, writes and atomics of 8 bytes, each to its remote completion. */
@SuppressWarnings("NullAway.Init") // JMH's set-up fills the fields.
public class RemoteAccessBenchmark extends TwoSides {
  private static final int WINDOW = 64;

  /** Where the target's memory comes from, which decides whether shm reaches it directly. */
  public enum Memory {
    ALLOCATED,
    REGISTERED
  }

  @Param public Memory memory;

  private final Operation operation = Operation.create();
  private MemoryRegion region;
  private MemorySegment result;
  private long key;

  @Override
  void prepare() {
    region =
        memory == Memory.ALLOCATED
            ? receiver.domain.allocate(Long.BYTES, Access.values())
            : receiver.domain.register(allocate(Long.BYTES), Access.values());
    key = region.key();
    result = allocate(Long.BYTES);
    word.set(JAVA_LONG, 0, 1);
  }

  @Override
  void finish() {
    region.close();
  }

  @Benchmark
  public void put() {
    sender.posted(sender.endpoint.tryWrite(word, peer, key, 0, null));
    sender.drain(receiver);
  }

  @Benchmark
  public void get() {
    sender.posted(sender.endpoint.tryRead(result, peer, key, 0, null));
    sender.drain(receiver);
  }

  @Benchmark
  public void fetchAdd() {
    operation
        .atomic(peer, key, 0, AtomicOperator.SUM, AtomicType.INT64)
        .buffer(word)
        .result(result);
    sender.posted(sender.endpoint.tryPost(operation));
    sender.drain(receiver);
  }

  @Benchmark
  @OperationsPerInvocation(WINDOW)
  public void putStream() {
    for (int i = 0; i < WINDOW; i++) {
      sender.posted(sender.endpoint.tryWrite(word, peer, key, 0, null));
    }
    sender.drain(receiver);
  }
}
