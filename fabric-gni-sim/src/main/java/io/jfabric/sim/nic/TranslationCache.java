package io.jfabric.sim.nic;

import io.jfabric.sim.machine.MachineSpec;
import io.jfabric.sim.machine.Parameter;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/**
 * A NIC's translations of addresses. Long transfers miss in it once they touch more memory than it
 * covers. Those from one rank to another are taken to use one buffer.
 */
final class TranslationCache {
  private static final long MAX_ACTIVE_BYTES = 2 << 20;

  private record Use(long bytes, long untilPicos) {}

  /** The soonest to end comes first, since pieces leave the host bus in their order. */
  private final SequencedMap<Long, Use> usesByStream = new LinkedHashMap<>();

  private final double reachBytes;
  private final double penalty;
  private long touchedBytes;

  TranslationCache(MachineSpec machine) {
    reachBytes = machine.get(Parameter.TRANSLATION_BYTES);
    penalty = machine.get(Parameter.TRANSLATION_PENALTY);
  }

  /** How many times longer a stream's next piece takes. {@link #keep} must follow. */
  double slowdown(long stream, long bytes, long nowPicos) {
    Use earlier = usesByStream.remove(stream);
    touchedBytes -= earlier == null ? 0 : earlier.bytes;
    while (!usesByStream.isEmpty() && usesByStream.firstEntry().getValue().untilPicos < nowPicos) {
      touchedBytes -= usesByStream.pollFirstEntry().getValue().bytes;
    }
    double missRate = Math.max(0, 1 - reachBytes / (touchedBytes + activeBytes(bytes)));
    return 1 + penalty * missRate;
  }

  void keep(long stream, long bytes, long untilPicos) {
    usesByStream.put(stream, new Use(activeBytes(bytes), untilPicos));
    touchedBytes += activeBytes(bytes);
  }

  /** A transfer goes through its pages in order, so it needs only so many of them at a time. */
  private static long activeBytes(long bytes) {
    return Math.min(bytes, MAX_ACTIVE_BYTES);
  }
}
