package io.jfabric.toy;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.Hints;
import io.jfabric.core.provider.TransportProvider;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.spi.Nic;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The provider of docs/writing-a-provider.md. It does what that page asks for, and no more. */
public final class ToyProvider extends TransportProvider {
  private static final int FRAMES_IN_FLIGHT = 16;
  private static final int EVENTS_PER_POLL = 64;
  private static final AtomicLong LAST_NUMBER = new AtomicLong();

  /** The open NICs. Its monitor guards it and every NIC's list of links. */
  private static final Map<Address, ToyNic> NICS = new HashMap<>();

  public ToyProvider() {
    super("toy", "Queues within one JVM");
  }

  @Override
  public Device openDevice(Hints hints) {
    return new ToyDevice();
  }

  private static final class ToyDevice implements Device {
    private final Semaphore doorbell = new Semaphore(0);

    @Override
    public Nic openNic(Nic.Acceptor acceptor, boolean listens) {
      ToyNic nic = new ToyNic(this, acceptor);
      synchronized (NICS) {
        NICS.put(nic.address, nic);
      }
      return nic;
    }

    @Override
    public void checkAddress(Address address) {
      if (!address.toString().matches("toy://[0-9]+")) {
        throw new IllegalArgumentException(address + " is not of the form toy://NUMBER");
      }
    }

    @Override
    public void prepareSleep() {}

    @Override
    public void sleep(long timeoutNanos) {
      try {
        if (doorbell.tryAcquire(timeoutNanos, TimeUnit.NANOSECONDS)) {
          doorbell.drainPermits();
        }
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }

    @Override
    public void finishSleep() {}

    @Override
    public void wake() {
      if (doorbell.availablePermits() == 0) {
        doorbell.release();
      }
    }

    @Override
    public void close() {}
  }

  /** Whatever is meant for a NIC waits in its inbox, in one order, until it polls. */
  private static final class ToyNic implements Nic {
    private final Address address = Address.parse("toy://" + LAST_NUMBER.incrementAndGet());
    private final Queue<Runnable> inbox = new ConcurrentLinkedQueue<>();
    private final List<End> ends = new ArrayList<>();
    private final ToyDevice device;
    private final Acceptor acceptor;

    ToyNic(ToyDevice device, Acceptor acceptor) {
      this.device = device;
      this.acceptor = acceptor;
    }

    void post(Runnable event) {
      inbox.add(event);
      device.wake();
    }

    @Override
    public Address address() {
      return address;
    }

    @Override
    public Link connect(Address peer, LinkHandler handler) {
      synchronized (NICS) {
        for (End end : ends) {
          if (end.handler == null && end.peer.equals(peer)) {
            end.handler = handler; // The peer dialled first, so its link serves both.
            return end;
          }
        }
        End near = new End(this, peer);
        near.handler = handler;
        ToyNic target = NICS.get(peer);
        if (target == null) {
          post(() -> near.down(ErrorCode.ECONNREFUSED, "nothing is at its address"));
        } else {
          End far = new End(target, address);
          near.far = far;
          far.far = near;
          target.post(far::offer);
        }
        return near;
      }
    }

    @Override
    public int poll() {
      int done = 0;
      for (Runnable event; done < EVENTS_PER_POLL && (event = inbox.poll()) != null; done++) {
        event.run();
      }
      return done;
    }

    @Override
    public void close() {
      synchronized (NICS) {
        NICS.remove(address);
        List.copyOf(ends).forEach(End::close);
      }
    }
  }

  /** One NIC's end of a link. */
  private static final class End implements Link {
    private final AtomicInteger undelivered = new AtomicInteger();
    private final ToyNic nic;
    private final Address peer;
    private End far;
    private LinkHandler handler;
    private boolean ended;

    End(ToyNic nic, Address peer) {
      this.nic = nic;
      this.peer = peer;
      nic.ends.add(this);
    }

    @Override
    public Address peerAddress() {
      return peer;
    }

    @Override
    public boolean isReady() {
      return far != null;
    }

    @Override
    public int maxPayloadBytes() {
      return 16 * 1024;
    }

    @Override
    public Outcome send(
        long[] header,
        int headerWords,
        MemorySegment payload,
        long offset,
        int bytes,
        boolean urgent) {
      if (!isReady()) {
        return Outcome.REFUSED;
      }
      if (ended || far.undelivered.get() >= FRAMES_IN_FLIGHT) {
        return Outcome.REFUSED;
      }
      long[] words = Arrays.copyOf(header, headerWords);
      byte[] copy = payload.asSlice(offset, bytes).toArray(JAVA_BYTE);
      far.undelivered.incrementAndGet();
      far.nic.post(() -> far.deliver(words, copy));
      return Outcome.TRANSMITTED;
    }

    @Override
    public void close() {
      if (end() && far != null) {
        far.nic.post(() -> far.down(ErrorCode.ECONNRESET, "it closed its endpoint"));
      }
    }

    private void offer() {
      if (handler == null) {
        handler = nic.acceptor.accept(this);
      }
    }

    private void deliver(long[] words, byte[] payload) {
      if (undelivered.getAndDecrement() == FRAMES_IN_FLIGHT) {
        far.nic.post(() -> {}); // There is room again, which must end the sender's sleep.
      }
      if (!ended) {
        handler.onFrame(words, words.length, MemorySegment.ofArray(payload), 0, payload.length);
      }
    }

    private void down(ErrorCode code, String reason) {
      if (end()) {
        handler.onDown(code, reason);
      }
    }

    /** Returns false if the link had ended before. */
    private boolean end() {
      ended = true;
      synchronized (NICS) {
        return nic.ends.remove(this);
      }
    }
  }
}
