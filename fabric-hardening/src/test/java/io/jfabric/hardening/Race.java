package io.jfabric.hardening;

import io.jfabric.AddressVector;
import io.jfabric.Capability;
import io.jfabric.CompletionQueue;
import io.jfabric.Counted;
import io.jfabric.Counter;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Hints;
import io.jfabric.Peer;
import io.jfabric.Setting;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * A domain for two threads, on a device that knows a lost wake-up without a clock: a thread sleeps
 * or parks, the other has finished, and nothing has woken it. Waits never spin here.
 */
final class Race extends Puppets {
  static final Duration LONG = Duration.ofHours(1);

  private static final Hints HINTS =
      Hints.builder()
          .capabilities(Capability.MESSAGE, Capability.TRIGGER)
          .set(Setting.STALL_WARNING, Duration.ZERO)
          .build();

  final Domain domain = open(HINTS).openDomain();
  final CompletionQueue queue = domain.openCompletionQueue();
  final Counter counter = domain.openCounter();

  private final AtomicBoolean woken = new AtomicBoolean();
  private final Set<Thread> unparked = ConcurrentHashMap.newKeySet();
  private volatile boolean oneFinished;
  private volatile boolean lost;
  private Endpoint endpoint;
  private Peer self;

  /** Opens an endpoint, with one receive posted that the counter counts. */
  Endpoint openEndpoint() {
    AddressVector vector = domain.openAddressVector();
    endpoint =
        domain
            .endpoint()
            .addressVector(vector)
            .completionQueue(queue)
            .counter(counter, Counted.RECEIVE)
            .open();
    self = vector.insert(endpoint.address());
    if (!endpoint.tryReceive(MemorySegment.NULL, Peer.ANY, "receive")) {
      throw new AssertionError("an empty endpoint is full");
    }
    return endpoint;
  }

  /** The message arrives only if somebody polls. */
  void sendToSelf() {
    if (!endpoint.tryInject(MemorySegment.NULL, self)) {
      throw new AssertionError("an empty endpoint is full");
    }
  }

  interface Part {
    Object play() throws InterruptedException;
  }

  /** Plays one thread's part, and says how that ended. */
  String play(Part part) {
    try {
      return part.play() + (lost ? " late" : "");
    } catch (InterruptedException | IllegalStateException e) {
      return e.getClass().getSimpleName() + (lost ? " late" : "");
    } finally {
      oneFinished = true;
    }
  }

  void finishAfter(Runnable action) {
    action.run();
    oneFinished = true;
  }

  @Override
  public void sleep(long timeoutNanos) {
    block(() -> woken.getAndSet(false), timeoutNanos);
  }

  @Override
  public void wake() {
    woken.set(true);
  }

  @Override
  public void park(long timeoutNanos) {
    block(() -> unparked.remove(Thread.currentThread()), timeoutNanos);
  }

  @Override
  public void unpark(Thread thread) {
    unparked.add(thread);
  }

  @SuppressWarnings("ThreadPriorityCheck") // The other thread may need this processor.
  private void block(BooleanSupplier takeWakeUp, long timeoutNanos) {
    for (boolean alone = oneFinished; !takeWakeUp.getAsBoolean(); alone = oneFinished) {
      if (alone) {
        lost = true;
        super.sleep(timeoutNanos);
        return;
      }
      Thread.yield();
    }
  }
}
