package io.jfabric.cli.soak;

import io.jfabric.AddressVector;
import io.jfabric.CompletionLevel;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import java.util.ArrayDeque;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a trial between two endpoints opens, and the passes that drive them from one thread. */
final class EndpointPair implements AutoCloseable {
  /** Passes in which one side holds back, so that whatever can overtake does. */
  private static final int HEAD_START_PASSES = 30;

  private static final int SPINS = 100;

  record Side(Domain domain, AddressVector peers, CompletionQueue queue, Endpoint endpoint) {}

  private final Soak.Options options;
  private final Pulse pulse;
  private final @Nullable Weather weather;
  private final ArrayDeque<Runnable> closers = new ArrayDeque<>();

  /** The weather is null on a real provider. */
  EndpointPair(Soak.Options options, Pulse pulse, @Nullable Weather weather) {
    this.options = options;
    this.pulse = pulse;
    this.weather = weather;
  }

  /** Opens the first endpoint or the last. The level is null for the provider's default. */
  Side open(
      boolean first, Hints hints, @Nullable CompletionLevel level, UnaryOperator<Fabric> decorate) {
    int rank = first ? 0 : options.endpoints() - 1;
    Fabric fabric =
        decorate.apply(
            weather == null ? Fabric.open(hints) : weather.simulation.openFabric(rank, hints));
    closers.push(fabric::close);
    Domain domain = fabric.openDomain();
    closers.push(domain::close);
    AddressVector peers = domain.openAddressVector();
    closers.push(peers::close);
    CompletionQueue queue = domain.openCompletionQueue();
    closers.push(queue::close);
    Endpoint.Builder builder = domain.endpoint().addressVector(peers).completionQueue(queue);
    Endpoint endpoint = (level == null ? builder : builder.completionLevel(level)).open();
    closers.push(endpoint::close);
    return new Side(domain, peers, queue, endpoint);
  }

  /** Has something closed before all that is open now. */
  void closeFirst(Runnable closer) {
    closers.push(closer);
  }

  void repeat(Runnable pass) {
    for (int passes = 1; passes <= HEAD_START_PASSES; passes++) {
      pass.run();
      if (weather != null) {
        var _ = weather.advance(passes);
      }
    }
  }

  /** Runs passes until the condition holds, and throws a {@link Violation} if they stall. */
  void until(BooleanSupplier condition, Runnable pass, Object subject) {
    int quietPasses = 0;
    for (int passes = 1; !condition.getAsBoolean(); passes++) {
      Violation.check(quietPasses < SPINS && !pulse.hasStopped(), subject, "it stalled");
      pass.run();
      if (weather != null) {
        quietPasses = weather.advance(passes) ? 0 : quietPasses + 1;
      } else if (passes > SPINS) {
        LockSupport.parkNanos(50_000);
      }
    }
  }

  @Override
  public void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
    if (weather != null) {
      weather.close();
    }
  }

  /** Where it runs, for a report. */
  @Override
  public String toString() {
    return weather == null ? "" : " on " + weather;
  }
}
