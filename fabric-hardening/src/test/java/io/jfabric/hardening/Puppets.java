package io.jfabric.hardening;

import io.jfabric.Address;
import io.jfabric.Hints;
import io.jfabric.core.provider.TransportProvider;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.spi.Nic;
import io.jfabric.core.spi.Scheduler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** A provider whose peers are played by the test, in one thread and on the test's clock. */
class Puppets extends TransportProvider implements Device, Scheduler {
  final List<PuppetNic> nics = new ArrayList<>();
  long nowNanos = 1;
  private final SplittableRandom random = new SplittableRandom(1);

  Puppets() {
    super("puppet", "peers that the test plays");
  }

  @Override
  public Device openDevice(Hints hints) {
    return this;
  }

  @Override
  public Nic openNic(Nic.Acceptor acceptor, boolean listens) {
    nics.add(new PuppetNic(Address.parse("puppet://" + nics.size()), acceptor));
    return nics.getLast();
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
    sleep(timeoutNanos);
  }

  @Override
  public void unpark(Thread thread) {}

  @Override
  public void startDaemon(String name, Runnable task) {
    throw new AssertionError("there is one thread");
  }

  static final class PuppetNic implements Nic {
    private final Address address;
    private final Acceptor acceptor;
    private final Map<Address, Puppet> links = new HashMap<>();
    private final ArrayDeque<Runnable> arrivals = new ArrayDeque<>();

    PuppetNic(Address address, Acceptor acceptor) {
      this.address = address;
      this.acceptor = acceptor;
    }

    /** The open link to a peer, which that peer dials if there is none. */
    Puppet peer(Address peer) {
      Puppet known = links.get(peer);
      if (known != null && !known.closed) {
        return known;
      }
      Puppet link = new Puppet(peer, arrivals);
      links.put(peer, link);
      arrivals.add(
          () -> link.handler = link.handler == null ? acceptor.accept(link) : link.handler);
      return link;
    }

    @Override
    public Address address() {
      return address;
    }

    @Override
    public Link connect(Address peer, LinkHandler handler) {
      Puppet link = peer(peer);
      link.handler = handler;
      return link;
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
    public void close() {
      arrivals.clear();
    }
  }
}
