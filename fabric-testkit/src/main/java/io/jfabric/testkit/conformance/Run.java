package io.jfabric.testkit.conformance;

import io.jfabric.ErrorCode;
import io.jfabric.Fabric;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Job;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The objects of one run of a scenario, all of which it closes. */
final class Run implements AutoCloseable {
  private static final long MAX_BUFFER_BYTES = 4L << 30;

  private final Job job;
  private final Function<Hints, Fabric> opener;
  private final Hints hints;
  private final Arena arena = Arena.ofShared();
  private final Names names = new Names();
  private final Pending pending = new Pending();
  private final List<Fabric> fabrics = new ArrayList<>();
  private final List<SharedDomain> domains = new ArrayList<>();
  private final List<NamedEndpoint> unstarted = new ArrayList<>();
  private final Rounds rounds;
  private long bufferBytes;

  Run(Job job, Function<Hints, Fabric> opener, Hints hints) {
    this.job = job;
    this.opener = opener;
    this.hints = hints;
    this.rounds = new Rounds(job, domains, names.resources(), pending);
  }

  Job job() {
    return job;
  }

  Names names() {
    return names;
  }

  Pending pending() {
    return pending;
  }

  Rounds rounds() {
    return rounds;
  }

  /** The endpoints opened since the last {@code start}. */
  List<NamedEndpoint> unstarted() {
    return unstarted;
  }

  GuardedBuffer newBuffer(GuardedBuffer.Shape shape) {
    charge(shape.length());
    try {
      return new GuardedBuffer(arena, shape);
    } catch (OutOfMemoryError e) {
      throw Stop.failed(
          "this host has no room for " + bufferBytes + " bytes of buffers; shorten them");
    }
  }

  /** Buffers live until the run ends. */
  void charge(int bytes) {
    bufferBytes += bytes;
    if (bufferBytes > MAX_BUFFER_BYTES) {
      throw Stop.malformed(
          "the scenario's buffers come to "
              + bufferBytes
              + " bytes, and the limit is "
              + MAX_BUFFER_BYTES
              + "; shorten them, or reuse one with buffer=");
    }
  }

  void checkSupport() {
    try {
      opener.apply(hints).close();
    } catch (FabricException e) {
      throw e.code() == ErrorCode.ENODATA ? Stop.unsupported(String.valueOf(e.getMessage())) : e;
    }
  }

  Fabric openFabric() {
    Fabric fabric = opener.apply(hints);
    fabrics.add(fabric);
    return fabric;
  }

  SharedDomain openDomain(Fabric fabric) {
    SharedDomain domain = new SharedDomain(fabric.openDomain());
    domains.add(domain);
    return domain;
  }

  /** Closes from the inside out. A provider that will not close fails the scenario. */
  @Override
  public void close() {
    List<Runnable> steps = new ArrayList<>();
    for (Class<? extends Named.Resource> kind : List.of(Named.Owner.class, Named.Region.class)) {
      names.resources(kind).forEach(resource -> steps.add(() -> closeIfOpen(resource)));
    }
    // An owner's fabric and domain are declared before what is opened in them.
    names.resources().reversed().forEach(resource -> steps.add(() -> closeIfOpen(resource)));
    domains.forEach(domain -> steps.add(domain::close));
    fabrics.forEach(fabric -> steps.add(fabric::close));
    steps.add(this::joinWaiters);
    steps.add(arena::close);
    List<RuntimeException> failures = new ArrayList<>();
    for (Runnable step : steps) {
      try {
        step.run();
      } catch (RuntimeException e) {
        failures.add(e);
      }
    }
    if (!failures.isEmpty()) {
      throw Stop.failed("closing what the scenario left open threw " + failures.getFirst());
    }
  }

  private static void closeIfOpen(Named.Resource resource) {
    if (resource.isOpen()) {
      resource.close();
    }
  }

  private void joinWaiters() {
    try {
      for (NamedCounter counter : names.resources(NamedCounter.class)) {
        counter.joinWaiter(job);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
