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

/** One address and its links. Events from the I/O thread wait in a queue for the next poll. */
final class TcpNic implements Nic {
  private final TcpDevice device;
  private final Acceptor acceptor;
  private final TcpIoThread ioThread;
  private final Poller poller;
  private final ConnectionManager manager;
  private final Map<Address, TcpLink> links = new HashMap<>();
  private final Queue<Runnable> events = new ConcurrentLinkedQueue<>();

  /** Connections that are on their way from the I/O thread. */
  private final Set<Connection> unclaimed = ConcurrentHashMap.newKeySet();

  private volatile boolean hasEvents;
  private boolean closed;

  TcpNic(
      TcpDevice device, Acceptor acceptor, boolean listens, Function<TcpAddress, Address> naming) {
    this.device = device;
    this.acceptor = acceptor;
    ioThread = device.ioThread();
    poller = new Poller(device);
    manager =
        new ConnectionManager(ioThread, device.settings(), listens, naming, new EventForwarder());
    ioThread.post(manager::startAccepting);
  }

  @Override
  public Address address() {
    return manager.address();
  }

  @Override
  public Link connect(Address peer, LinkHandler handler) {
    TcpLink link = new TcpLink(this, peer);
    link.setHandler(handler);
    links.put(peer, link);
    ioThread.post(
        () -> manager.connect(peer, (code, reason) -> postEvent(() -> link.fail(code, reason))));
    return link;
  }

  @Override
  public int poll() {
    return hasEvents ? takeEvents() + poller.poll() : poller.poll();
  }

  private int takeEvents() {
    hasEvents = false;
    int taken = 0;
    for (Runnable item = events.poll(); item != null; item = events.poll()) {
      item.run();
      taken++;
    }
    return taken;
  }

  private void postEvent(Runnable item) {
    events.add(item);
    hasEvents = true;
    device.wake();
  }

  private void claim(Connection connection) {
    TcpLink link = links.get(connection.peer());
    RecordStream former = link == null ? null : link.stream();
    if (former != null) {
      former.lose("the peer has restarted");
      while (!former.isClosed()) {
        former.receive();
      }
      // The core may have connected to the peer again on hearing that.
      link = links.get(connection.peer());
    }
    unclaimed.remove(connection);
    boolean outgoing = link != null;
    if (link == null) {
      link = new TcpLink(this, connection.peer());
      links.put(connection.peer(), link);
    }
    RecordStream stream = new RecordStream(link, connection, poller, device);
    link.attach(stream);
    poller.wake(stream);
    device.applySelectorChanges();
    if (!outgoing) {
      link.setHandler(acceptor.accept(link));
    }
  }

  private void withStream(Connection connection, Consumer<RecordStream> action) {
    TcpLink link = links.get(connection.peer());
    RecordStream stream = link == null ? null : link.stream();
    if (stream != null && stream.connection() == connection) {
      action.accept(stream);
    }
  }

  /** Forgets a link that has ended, and gives its connection back to the I/O thread. */
  void remove(TcpLink link, @Nullable RecordStream stream, boolean deliverTheRest) {
    Address peer = link.peerAddress();
    links.remove(peer, link);
    if (stream == null) {
      ioThread.post(() -> manager.cancelConnect(peer));
    } else {
      ByteBuffer unsent = stream.close();
      device.applySelectorChanges();
      ioThread.post(() -> manager.disconnect(stream.connection(), deliverTheRest ? unsent : null));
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
    ioThread.await(
        () -> {
          manager.close();
          unclaimed.forEach(connection -> manager.disconnect(connection, null));
        });
    device.remove(this);
  }

  private final class EventForwarder implements ConnectionManager.Owner {
    @Override
    public void onConnected(Connection connection) {
      unclaimed.add(connection);
      postEvent(() -> claim(connection));
    }

    @Override
    public void onReadable(Connection connection) {
      postEvent(() -> withStream(connection, RecordStream::onReadable));
    }

    @Override
    public void onHostLost(Connection connection, String reason) {
      postEvent(() -> withStream(connection, stream -> stream.lose(reason)));
    }
  }
}
