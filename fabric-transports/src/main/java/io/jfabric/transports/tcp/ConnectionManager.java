package io.jfabric.transports.tcp;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Setting;
import io.jfabric.core.spi.Scheduler;
import io.jfabric.internal.os.FileDescriptors;
import io.jfabric.log.Loggers;
import io.jfabric.transports.tcp.Handshake.Answer;
import io.jfabric.transports.tcp.Handshake.Hello;
import io.jfabric.transports.tcp.Handshake.Purpose;
import io.jfabric.transports.tcp.Handshake.Verdict;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Sets up one NIC's connections, on the I/O thread, and sees that there is one for each peer.
 *
 * <p>A side never accepts a peer's hello while its own hello to that peer is unanswered. When two
 * cross, the side with the greater incarnation turns the other's away, and the other side accepts
 * once it has heard so. No frame moves before that is settled.
 */
final class ConnectionManager {
  /** The most connections that may wait to prove themselves; one more drops the oldest. */
  static final int MAX_HANDSHAKES = 1024;

  private static final Logger LOG = Loggers.of(ConnectionManager.class);
  private static final int BACKLOG = 4096;
  private static final int ACCEPTS_PER_TURN = 64;
  private static final long ACCEPT_PAUSE_NANOS = 100_000_000;

  /** The NIC. Called on the I/O thread. */
  interface Owner extends Connection.Watcher {
    void onConnected(Connection connection);
  }

  private final TcpIoThread ioThread;
  private final TcpSettings settings;
  private final Owner owner;
  private final @Nullable ServerSocketChannel listener;
  private final long incarnation = Scheduler.system().randomLong() | 1;
  private final Address address;
  private final Map<Address, Connection> connections = new HashMap<>();
  private final Map<Address, Connector> connectors = new HashMap<>();
  private final LinkedHashSet<IncomingHandshake> handshakes = new LinkedHashSet<>();
  private boolean acceptFails;
  private long droppedConnections;

  /** Binds the port, on the calling thread. */
  ConnectionManager(
      TcpIoThread ioThread,
      TcpSettings settings,
      boolean listens,
      Function<TcpAddress, Address> naming,
      Owner owner) {
    this.ioThread = ioThread;
    this.settings = settings;
    this.owner = owner;
    listener = listens ? bind(settings) : null;
    int port = listener == null ? 0 : listener.socket().getLocalPort();
    address = naming.apply(settings.addressOf(port, incarnation));
  }

  private static ServerSocketChannel bind(TcpSettings settings) {
    InetSocketAddress at = settings.listenAt();
    String where = new TcpAddress(TcpAddress.text(at.getAddress()), at.getPort(), 0).hostAndPort();
    if (!at.getAddress().isLoopbackAddress() && settings.key().isEmpty()) {
      throw new FabricException(
          ErrorCode.EACCES,
          "will not listen at "
              + where
              + " without a key, since anyone on the network could then send and reach registered"
              + " memory; give every peer the same secret in "
              + Setting.AUTH_KEY_FILE
              + " or "
              + Setting.AUTH_KEY);
    }
    ServerSocketChannel listener = null;
    try {
      listener = ServerSocketChannel.open(Sockets.familyOf(at));
      listener.configureBlocking(false);
      return listener.bind(at, BACKLOG);
    } catch (IOException | UnsupportedOperationException e) {
      Sockets.close(listener);
      if (FileDescriptors.areExhausted(e)) {
        throw FileDescriptors.failure("cannot listen at " + where, e);
      }
      boolean taken = e instanceof BindException && at.getPort() != 0;
      throw new FabricException(
          taken ? ErrorCode.EADDRINUSE : ErrorCode.EIO,
          "cannot listen at "
              + where
              + ": "
              + Sockets.describe(e)
              + (taken
                  ? "; each endpoint needs a port of its own, so change " + Setting.TCP_PORT
                  : "; choose another address in " + Setting.TCP_INTERFACE),
          e);
    }
  }

  /** Any thread may ask. */
  Address address() {
    return address;
  }

  TcpIoThread ioThread() {
    return ioThread;
  }

  TcpSettings settings() {
    return settings;
  }

  long incarnation() {
    return incarnation;
  }

  boolean listens() {
    return listener != null;
  }

  void startAccepting() {
    watchListener(SelectionKey.OP_ACCEPT);
  }

  private void watchListener(int operations) {
    if (listener != null) {
      try {
        ioThread.watch(listener, operations, () -> accept(listener));
      } catch (ClosedChannelException e) {
        LOG.debug("{} closed while it took no connections", address);
      }
    }
  }

  private void accept(ServerSocketChannel from) {
    try {
      settings.key().prepare();
      for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
        SocketChannel socket = from.accept();
        if (socket == null) {
          return;
        }
        acceptFails = false;
        if (handshakes.size() == MAX_HANDSHAKES) {
          handshakes
              .getFirst()
              .drop("more than " + MAX_HANDSHAKES + " connections wait for a hello");
        }
        IncomingHandshake handshake = new IncomingHandshake(this, socket);
        handshakes.add(handshake);
        handshake.challenge();
      }
    } catch (IOException e) {
      if (!acceptFails) {
        LOG.warn("{} cannot take a connection, and keeps trying: {}", address, Sockets.describe(e));
      }
      acceptFails = true;
      watchListener(0);
      ioThread.after(ACCEPT_PAUSE_NANOS, this::startAccepting);
    }
  }

  /** The connector that must get its answer before this hello can have one, if there is one. */
  Optional<Connector> connectorThatYieldsTo(Hello hello) {
    return Optional.ofNullable(connectors.get(hello.address()))
        .filter(connector -> connector.awaitsAnswer() && incarnation < hello.incarnation());
  }

  /** Decides on an initiator that knows the key, and keeps its socket if it is accepted. */
  Answer admit(Hello hello, SocketChannel socket) throws IOException {
    if (hello.wantedIncarnation() != TcpAddress.ANY_INCARNATION
        && hello.wantedIncarnation() != incarnation) {
      return new Answer(Verdict.GONE, TcpAddress.ANY_INCARNATION);
    }
    if (!hello.address().provider().equals(address.provider())) {
      return new Answer(Verdict.OTHER_PROVIDER, incarnation);
    }
    Connection connection = connections.get(hello.address());
    if (connection != null && connection.peerIncarnation() != hello.incarnation()) {
      connection = null;
    }
    if (hello.purpose() == Purpose.KEEP_ALIVE) {
      if (connection != null) {
        connection.monitorWith(socket);
      }
      return new Answer(connection == null ? Verdict.GONE : Verdict.ACCEPTED, incarnation);
    }
    Connector connector = connectors.get(hello.address());
    boolean busy =
        connection != null
            || hello.incarnation() == incarnation
            || (connector != null && connector.awaitsAnswer());
    return new Answer(busy ? Verdict.BUSY : Verdict.ACCEPTED, incarnation);
  }

  /**
   * Hands a connection to the NIC. It replaces any connector to that peer, and the connection to an
   * earlier incarnation.
   */
  Connection connected(SocketChannel socket, Address peer, long peerIncarnation)
      throws IOException {
    Connection connection =
        new Connection(ioThread, settings, socket, peer, peerIncarnation, owner);
    cancelConnect(peer);
    connections.put(peer, connection);
    owner.onConnected(connection);
    return connection;
  }

  /** The address, other than this one, under which an incarnation is already known here. */
  Optional<Address> otherNameOf(long peerIncarnation, Address name) {
    if (peerIncarnation == incarnation) {
      return Optional.of(address);
    }
    return connections.values().stream()
        .filter(
            connection ->
                connection.peerIncarnation() == peerIncarnation && !connection.peer().equals(name))
        .map(Connection::peer)
        .findFirst();
  }

  void forget(IncomingHandshake handshake) {
    handshakes.remove(handshake);
  }

  /** Logs a dropped connection: loudly at first, then ever more rarely. */
  void logDropped(Object from, String reason) {
    droppedConnections++;
    String pattern = "{} dropped a connection from {}: {} ({} so far)";
    if (Long.bitCount(droppedConnections) == 1) {
      LOG.warn(pattern, address, from, reason, droppedConnections);
    } else {
      LOG.debug(pattern, address, from, reason, droppedConnections);
    }
  }

  void connect(Address peer, BiConsumer<ErrorCode, String> onFailure) {
    // Otherwise the peer was first, and its connection is on the way to the NIC.
    if (!connections.containsKey(peer)) {
      Connector connector =
          new Connector(
              this,
              peer,
              null,
              (code, reason) -> {
                connectors.remove(peer);
                onFailure.accept(code, reason);
              });
      connectors.put(peer, connector);
      connector.start();
    }
  }

  void cancelConnect(Address peer) {
    Connector connector = connectors.remove(peer);
    if (connector != null) {
      connector.cancel();
    }
  }

  /**
   * Takes a connection back from the NIC, to deliver the rest of its bytes; null if that is
   * hopeless.
   */
  void disconnect(Connection connection, @Nullable ByteBuffer unsent) {
    connections.remove(connection.peer(), connection);
    if (unsent == null) {
      connection.close();
    } else {
      connection.closeAfter(unsent);
    }
  }

  void close() {
    Sockets.close(listener);
    List.copyOf(handshakes).forEach(IncomingHandshake::disconnect);
    List.copyOf(connectors.keySet()).forEach(this::cancelConnect);
  }
}
