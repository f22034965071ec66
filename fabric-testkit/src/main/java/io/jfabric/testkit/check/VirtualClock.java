package io.jfabric.testkit.check;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.function.LongSupplier;

/** The time of day in a simulation, which starts at the same moment in every run. */
final class VirtualClock extends Clock {
  private static final Instant START = Instant.ofEpochSecond(1_577_836_800); // 2020, in UTC.

  private final LongSupplier nanos;
  private final ZoneId zone;

  VirtualClock(LongSupplier nanos, ZoneId zone) {
    this.nanos = nanos;
    this.zone = zone;
  }

  @Override
  public ZoneId getZone() {
    return zone;
  }

  @Override
  public Clock withZone(ZoneId other) {
    return new VirtualClock(nanos, other);
  }

  @Override
  public Instant instant() {
    return START.plusNanos(nanos.getAsLong());
  }
}
