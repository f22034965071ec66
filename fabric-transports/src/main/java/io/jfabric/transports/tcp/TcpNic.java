package io.jfabric.transports.tcp;

import io.jfabric.Address;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.spi.Nic;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One address and its links. What the attendant has to say waits in a queue for the next poll. */
final class TcpNic implements Nic {
  private final TcpDevice device;
  private final Acceptor acceptor;
  private final Attendant attendant;
  private final Poller poller;
  private final Switchboard switchboard;
  private final Map<Address, TcpLink> links = new HashMap<>();
  private final Queue<Runnable> news = new ConcurrentLinkedQueue<>();

  /** Lines that are on their way from the attendant. */
  private final Set<Line> unclaimed = ConcurrentHashMap.newKeySet();

  private volatile boolean hasNews;
  private boolean closed;

  TcpNic(TcpDevice device, Acceptor acceptor, boolean listens, Function<Place, Address> naming) {
    this.device = device;
    this.acceptor = acceptor;
    attendant = device.attendant();
    poller = new Poller(device);
    switchboard = new Switchboard(attendant, device.settings(), listens, naming, new Inbox());
    attendant.post(switchboard::startAccepting);
  }

  @Override
  public Address address() {
    return switchboard.address();
  }

  @Override
  public Link connect(Address peer, LinkHandler handler) {
    TcpLink link = new TcpLink(this, peer);
    link.setHandler(handler);
    links.put(peer, link);
    attendant.post(
        () -> switchboard.dial(peer, (code, reason) -> tell(() -> link.fail(code, reason))));
    return link;
  }

  @Override
  public int poll() {
    return hasNews ? takeNews() + poller.poll() : poller.poll();
  }

  private int takeNews() {
    hasNews = false;
    int taken = 0;
    for (Runnable item = news.poll(); item != null; item = news.poll()) {
      item.run();
      taken++;
    }
    return taken;
  }

  private void tell(Runnable item) {
    news.add(item);
    hasNews = true;
    device.wake();
  }

  private void claim(Line line) {
    TcpLink link = links.get(line.peer());
    Wire former = link == null ? null : link.wire();
    if (former != null) {
      former.lose("it has restarted");
      while (!former.isClosed()) {
        former.receive();
      }
      // The core may have dialled the peer again on hearing that.
      link = links.get(line.peer());
    }
    unclaimed.remove(line);
    boolean dialled = link != null;
    if (link == null) {
      link = new TcpLink(this, line.peer());
      links.put(line.peer(), link);
    }
    Wire wire = new Wire(link, line, poller, device);
    link.attach(wire);
    poller.wake(wire);
    device.applySelectorChanges();
    if (!dialled) {
      link.setHandler(acceptor.accept(link));
    }
  }

  private void withWire(Line line, Consumer<Wire> action) {
    TcpLink link = links.get(line.peer());
    Wire wire = link == null ? null : link.wire();
    if (wire != null && wire.line() == line) {
      action.accept(wire);
    }
  }

  /** Forgets a link that has ended, and gives its line back to the attendant. */
  void remove(TcpLink link, @Nullable Wire wire, boolean deliverTheRest) {
    Address peer = link.peerAddress();
    links.remove(peer, link);
    if (wire == null) {
      attendant.post(() -> switchboard.cancelDial(peer));
    } else {
      ByteBuffer unsent = wire.close();
      device.applySelectorChanges();
      attendant.post(() -> switchboard.hangUp(wire.line(), deliverTheRest ? unsent : null));
    }
  }

  void prepareSleep() {
    poller.prepareSleep();
  }

  @Override
  public boolean isDrained() {
    return links.values().stream().allMatch(TcpLink::isDrained);
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    List.copyOf(links.values()).forEach(TcpLink::close);
    attendant.await(
        () -> {
          switchboard.close();
          unclaimed.forEach(line -> switchboard.hangUp(line, null));
        });
    device.remove(this);
  }

  private final class Inbox implements Switchboard.Owner {
    @Override
    public void onConnected(Line line) {
      unclaimed.add(line);
      tell(() -> claim(line));
    }

    @Override
    public void onReadable(Line line) {
      tell(() -> withWire(line, Wire::onReadable));
    }

    @Override
    public void onHostLost(Line line, String reason) {
      tell(() -> withWire(line, wire -> wire.lose(reason)));
    }
  }
}
