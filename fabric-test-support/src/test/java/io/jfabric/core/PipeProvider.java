package io.jfabric.core;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.Hints;
import io.jfabric.core.observe.Instrumented;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.observe.Policy;
import io.jfabric.core.provider.TransportProvider;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.spi.Nic;
import io.jfabric.core.spi.Scheduler;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The least that a provider can be: queues within one thread, on a clock that only sleep moves. */
final class PipeProvider extends TransportProvider {
  final Map<Address, PipeNic> nics = new HashMap<>();
  Observer observer;
  Policy policy;
  long nowNanos = 1;
  int speculativeBytes;

  /** Asked for each frame. */
  BooleanSupplier hasRoom = () -> true;

  PipeProvider() {
    super("pipe", "queues within one thread");
  }

  @Override
  public Device openDevice(Hints hints) {
    return new PipeDevice();
  }

  private final class PipeDevice implements Device, Scheduler, Instrumented {
    private final SplittableRandom random = new SplittableRandom(1);

    @Override
    public Nic openNic(Nic.Acceptor acceptor, boolean listens) {
      PipeNic nic = new PipeNic(Address.parse("pipe://" + nics.size()), acceptor);
      nics.put(nic.address, nic);
      return nic;
    }

    @Override
    public void checkAddress(Address address) {}

    @Override
    public Scheduler scheduler() {
      return this;
    }

    @Override
    public void prepareSleep() {}

    @Override
    public void sleep(long timeoutNanos) {
      nowNanos = Math.addExact(nowNanos, timeoutNanos);
    }

    @Override
    public void finishSleep() {}

    @Override
    public void wake() {}

    @Override
    public void close() {}

    @Override
    public long nanoTime() {
      return nowNanos;
    }

    @Override
    public long randomLong() {
      return random.nextLong();
    }

    @Override
    public void idle() {}

    @Override
    public boolean spin(long idleNanos) {
      return false;
    }

    @Override
    public void park(long timeoutNanos) {
      throw new AssertionError("there is one thread");
    }

    @Override
    public void unpark(Thread thread) {}

    @Override
    public void startDaemon(String name, Runnable task) {
      throw new AssertionError("there is one thread");
    }

    @Override
    public Observer observer() {
      return observer;
    }

    @Override
    public Policy policy() {
      return policy;
    }
  }

  final class PipeNic implements Nic {
    final Address address;
    final Map<Address, PipeLink> links = new HashMap<>();
    private final Acceptor acceptor;
    private final ArrayDeque<Runnable> arrivals = new ArrayDeque<>();

    PipeNic(Address address, Acceptor acceptor) {
      this.address = address;
      this.acceptor = acceptor;
    }

    @Override
    public Address address() {
      return address;
    }

    @Override
    public Link connect(Address peer, LinkHandler handler) {
      PipeLink near = links.get(peer);
      if (near == null || near.closed) {
        PipeLink far = new PipeLink(nics.get(peer), address);
        near = new PipeLink(this, peer);
        near.other = far;
        far.other = near;
        far.nic.arrivals.add(
            () -> far.handler = far.handler == null ? far.nic.acceptor.accept(far) : far.handler);
      }
      near.handler = handler;
      return near;
    }

    /** Has the next poll throw, after what has arrived so far. */
    void breakNextPoll() {
      arrivals.add(
          () -> {
            throw new IllegalStateException("broken");
          });
    }

    @Override
    public int poll() {
      int work = arrivals.size();
      for (int i = 0; i < work; i++) {
        arrivals.remove().run();
      }
      return work;
    }

    @Override
    public void close() {}
  }

  final class PipeLink implements Link {
    private final PipeNic nic;
    private final Address peer;
    private PipeLink other;
    private LinkHandler handler;
    private boolean closed;

    PipeLink(PipeNic nic, Address peer) {
      this.nic = nic;
      this.peer = peer;
      nic.links.put(peer, this);
    }

    @Override
    public Address peerAddress() {
      return peer;
    }

    @Override
    public boolean isReady() {
      return true;
    }

    @Override
    public int maxPayloadBytes() {
      return MIN_PAYLOAD_BYTES;
    }

    @Override
    public int speculativeBytes() {
      return speculativeBytes;
    }

    @Override
    public Outcome send(
        long[] header,
        int headerWords,
        MemorySegment payload,
        long offset,
        int bytes,
        boolean urgent) {
      if (!hasRoom.getAsBoolean()) {
        return Outcome.REFUSED;
      }
      long[] words = Arrays.copyOf(header, headerWords);
      MemorySegment copy = MemorySegment.ofArray(payload.asSlice(offset, bytes).toArray(JAVA_BYTE));
      tellOther(handler -> handler.onFrame(words, headerWords, copy, 0, bytes));
      return Outcome.TRANSMITTED;
    }

    @Override
    public void close() {
      closed = true;
      tellOther(
          handler -> {
            other.closed = true;
            handler.onDown(ErrorCode.ECONNRESET, "the peer has closed the link");
          });
    }

    private void tellOther(Consumer<LinkHandler> news) {
      other.nic.arrivals.add(
          () -> {
            if (!other.closed) {
              news.accept(other.handler);
            }
          });
    }
  }
}
