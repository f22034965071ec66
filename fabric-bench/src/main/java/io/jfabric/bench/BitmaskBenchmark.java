package io.jfabric.bench;

import io.jfabric.Bitmask;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** A mask whose only set bit is its last, which is the worst case for a search. */
@SuppressWarnings("NullAway.Init") // JMH's set-up fills the fields.
public class BitmaskBenchmark extends Defaults {
  @Param("4096")
  public int bits;

  private Bitmask mask;
  private Bitmask full;

  @Setup
  public void prepare() {
    mask = Bitmask.ofSize(bits);
    mask.set(bits - 1);
    full = Bitmask.ofSize(bits);
    full.setAll();
  }

  @Benchmark
  public boolean setTestUnset() {
    mask.set(bits / 2);
    boolean set = mask.test(bits / 2);
    mask.unset(bits / 2);
    return set;
  }

  @Benchmark
  public int lowestSetBit() {
    return mask.lowestSetBit();
  }

  @Benchmark
  public void and() {
    mask.and(full);
  }
}
