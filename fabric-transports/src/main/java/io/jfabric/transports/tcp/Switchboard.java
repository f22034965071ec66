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
 * Sets up one NIC's connections, on the attendant's thread, and sees that there is one for each
 * peer.
 *
 * <p>A side never accepts a peer's hello while its own hello to that peer is unanswered. When two
 * cross, the side with the greater incarnation turns the other's away, and the other side accepts
 * once it has heard so. No frame moves before that is settled.
 */
final class Switchboard {
  /** The most connections that may wait to prove themselves; one more drops the oldest. */
  static final int MAX_CALLERS = 1024;

  private static final Logger LOG = Loggers.of(Switchboard.class);
  private static final int BACKLOG = 4096;
  private static final int ACCEPTS_PER_TURN = 64;
  private static final long ACCEPT_PAUSE_NANOS = 100_000_000;

  /** The NIC. Called on the attendant's thread. */
  interface Owner extends Line.Watcher {
    void onConnected(Line line);
  }

  private final Attendant attendant;
  private final TcpSettings settings;
  private final Owner owner;
  private final @Nullable ServerSocketChannel listener;
  private final long incarnation = Scheduler.system().randomLong() | 1;
  private final Address address;
  private final Map<Address, Line> lines = new HashMap<>();
  private final Map<Address, Dial> dials = new HashMap<>();
  private final LinkedHashSet<Caller> callers = new LinkedHashSet<>();
  private boolean acceptFails;
  private long strangers;

  /** Binds the port, on the calling thread. */
  Switchboard(
      Attendant attendant,
      TcpSettings settings,
      boolean listens,
      Function<Place, Address> naming,
      Owner owner) {
    this.attendant = attendant;
    this.settings = settings;
    this.owner = owner;
    listener = listens ? bind(settings) : null;
    int port = listener == null ? 0 : listener.socket().getLocalPort();
    address = naming.apply(settings.placeOf(port, incarnation));
  }

  private static ServerSocketChannel bind(TcpSettings settings) {
    InetSocketAddress at = settings.listenAt();
    String where = new Place(Place.text(at.getAddress()), at.getPort(), 0).hostAndPort();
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

  Attendant attendant() {
    return attendant;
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
        attendant.watch(listener, operations, () -> accept(listener));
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
        if (callers.size() == MAX_CALLERS) {
          callers.getFirst().drop("more than " + MAX_CALLERS + " connections wait for a hello");
        }
        Caller caller = new Caller(this, socket);
        callers.add(caller);
        caller.challenge();
      }
    } catch (IOException e) {
      if (!acceptFails) {
        LOG.warn("{} cannot take a connection, and keeps trying: {}", address, Sockets.describe(e));
      }
      acceptFails = true;
      watchListener(0);
      attendant.after(ACCEPT_PAUSE_NANOS, this::startAccepting);
    }
  }

  /** The dial whose answer must come before this hello can have one, if there is such a dial. */
  Optional<Dial> dialThatYieldsTo(Hello hello) {
    return Optional.ofNullable(dials.get(hello.address()))
        .filter(dial -> dial.awaitsAnswer() && incarnation < hello.incarnation());
  }

  /** Decides on a caller that knows the key, and keeps its socket if it is accepted. */
  Answer admit(Hello hello, SocketChannel socket) throws IOException {
    if (hello.wantedIncarnation() != Place.ANY_INCARNATION
        && hello.wantedIncarnation() != incarnation) {
      return new Answer(Verdict.GONE, Place.ANY_INCARNATION);
    }
    if (!hello.address().provider().equals(address.provider())) {
      return new Answer(Verdict.OTHER_PROVIDER, incarnation);
    }
    Line line = lines.get(hello.address());
    if (line != null && line.peerIncarnation() != hello.incarnation()) {
      line = null;
    }
    if (hello.purpose() == Purpose.SENTINEL) {
      if (line != null) {
        line.guardWith(socket);
      }
      return new Answer(line == null ? Verdict.GONE : Verdict.ACCEPTED, incarnation);
    }
    Dial dial = dials.get(hello.address());
    boolean busy =
        line != null || hello.incarnation() == incarnation || (dial != null && dial.awaitsAnswer());
    return new Answer(busy ? Verdict.BUSY : Verdict.ACCEPTED, incarnation);
  }

  /** Hands a connection to the NIC. It replaces any dial to that peer, and a former self's line. */
  Line connected(SocketChannel socket, Address peer, long peerIncarnation) throws IOException {
    Line line = new Line(attendant, settings, socket, peer, peerIncarnation, owner);
    cancelDial(peer);
    lines.put(peer, line);
    owner.onConnected(line);
    return line;
  }

  /** The address, other than this one, under which an incarnation is already known here. */
  Optional<Address> otherNameOf(long peerIncarnation, Address name) {
    if (peerIncarnation == incarnation) {
      return Optional.of(address);
    }
    return lines.values().stream()
        .filter(line -> line.peerIncarnation() == peerIncarnation && !line.peer().equals(name))
        .map(Line::peer)
        .findFirst();
  }

  void forget(Caller caller) {
    callers.remove(caller);
  }

  /** Logs a dropped connection: loudly at first, then ever more rarely. */
  void reportStranger(Object from, String reason) {
    strangers++;
    String pattern = "{} dropped a connection from {}: {} ({} so far)";
    if (Long.bitCount(strangers) == 1) {
      LOG.warn(pattern, address, from, reason, strangers);
    } else {
      LOG.debug(pattern, address, from, reason, strangers);
    }
  }

  void dial(Address peer, BiConsumer<ErrorCode, String> onFailure) {
    // Otherwise the peer was first, and its line is on the way to the NIC.
    if (!lines.containsKey(peer)) {
      Dial dial =
          new Dial(
              this,
              peer,
              null,
              (code, reason) -> {
                dials.remove(peer);
                onFailure.accept(code, reason);
              });
      dials.put(peer, dial);
      dial.start();
    }
  }

  void cancelDial(Address peer) {
    Dial dial = dials.remove(peer);
    if (dial != null) {
      dial.cancel();
    }
  }

  /** Takes a line back from the NIC, to deliver the rest of its bytes; null if that is hopeless. */
  void hangUp(Line line, @Nullable ByteBuffer unsent) {
    lines.remove(line.peer(), line);
    if (unsent == null) {
      line.close();
    } else {
      line.closeAfter(unsent);
    }
  }

  void close() {
    Sockets.close(listener);
    List.copyOf(callers).forEach(Caller::hangUp);
    List.copyOf(dials.keySet()).forEach(this::cancelDial);
  }
}
