package io.jfabric.launch.pmi;

import io.jfabric.FabricException;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;

/**
 * The Unix socket at which one host's ranks reach the launcher. One thread reads every connection,
 * so that a rank's death is reported before whatever its peers do on noticing it.
 */
public final class PmiListener {
  /** Names the socket, where Hydra has {@code PMI_PORT}. */
  public static final String SOCKET_VARIABLE = "FABRIC_PMI_SOCKET";

  private static final long WRITE_RETRY_NANOS = 200_000;

  private final RankEvents events;
  private final Runnable onAllConnected;
  private final Set<Integer> unconnected;
  private final Selector selector = Selector.open();
  private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
  private final Map<Integer, SocketChannel> sockets = new ConcurrentHashMap<>();
  private final Set<Integer> exiting = ConcurrentHashMap.newKeySet();
  private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
  private final Thread thread =
      Thread.ofPlatform().daemon().name("fabric-pmi").unstarted(this::serve);
  private volatile boolean closing;

  /** Listens at the given path, whose folder must be private, and admits each rank once. */
  public PmiListener(
      Path socketFile, List<Integer> ranks, RankEvents events, Runnable onAllConnected)
      throws IOException {
    this.events = events;
    this.onAllConnected = onAllConnected;
    unconnected = new HashSet<>(ranks);
    try {
      server.bind(UnixDomainSocketAddress.of(socketFile), ranks.size());
      server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    } catch (IOException e) {
      closeChannels();
      throw new IOException("cannot listen at " + socketFile + ": " + e.getMessage(), e);
    }
    thread.start();
  }

  /** Sends a rank some lines. If it has died, its exit is reported instead. */
  public void reply(int rank, String lines) {
    SocketChannel socket = sockets.get(rank);
    ByteBuffer bytes = PmiMessage.bytesOf(lines);
    try {
      while (socket != null && bytes.hasRemaining()) {
        if (socket.write(bytes) == 0) {
          LockSupport.parkNanos(WRITE_RETRY_NANOS);
        }
      }
    } catch (IOException _) {
      // As above.
    }
  }

  /** Whether the rank's JVM has begun to shut down. */
  public boolean isExiting(int rank) {
    return exiting.contains(rank);
  }

  /** Reports an exit, after all that the ranks have sent so far. */
  public void exited(int rank, int status) {
    tasks.add(() -> events.exited(rank, status));
    selector.wakeup();
  }

  /** Returns once everything has been reported. */
  public void close() throws InterruptedException {
    closing = true;
    selector.wakeup();
    thread.join();
  }

  private void serve() {
    try {
      for (boolean last = false; !last; ) {
        selector.select(this::handle);
        last = closing;
        List<Runnable> due = new ArrayList<>();
        tasks.drainTo(due);
        if (!due.isEmpty()) {
          while (selector.selectNow(this::handle) > 0) {}
          due.forEach(Runnable::run);
          // Selecting has used up any wake-up that came meanwhile.
          selector.wakeup();
        }
      }
      closeChannels();
    } catch (IOException e) {
      events.failed(sockets.size(), "or another could not reach the launcher: " + e.getMessage());
    }
  }

  private void handle(SelectionKey key) {
    if (key.attachment() instanceof Connection connection) {
      connection.read();
      return;
    }
    try {
      SocketChannel socket = server.accept();
      if (socket != null) {
        socket
            .configureBlocking(false)
            .register(selector, SelectionKey.OP_READ, new Connection(socket));
      }
    } catch (IOException e) {
      key.cancel();
      unconnected.stream()
          .findAny()
          .ifPresent(
              rank -> events.failed(rank, "could not connect to the launcher: " + e.getMessage()));
    }
  }

  private void closeChannels() throws IOException {
    for (SelectionKey key : selector.keys()) {
      key.channel().close();
    }
    server.close();
    selector.close();
  }

  private final class Connection {
    private static final int UNKNOWN = -1;

    private final SocketChannel socket;
    private final ByteBuffer input = ByteBuffer.allocate(PmiMessage.MAX_BYTES);
    private int rank = UNKNOWN;

    Connection(SocketChannel socket) {
      this.socket = socket;
    }

    void read() {
      try {
        if (socket.read(input) >= 0 && passOnRequests()) {
          return;
        }
      } catch (FabricException e) {
        if (rank != UNKNOWN) {
          events.failed(rank, "broke the launch protocol: " + e.getMessage());
        }
      } catch (IOException _) {
        // The rank has died, and its exit code will say why.
      }
      hangUp();
    }

    /** Returns false if the other side is no rank that is still expected. */
    private boolean passOnRequests() {
      for (PmiMessage line = PmiMessage.take(input); line != null; line = PmiMessage.take(input)) {
        if (rank == UNKNOWN && !admit(line.expect("initack").number("pmiid"))) {
          return false;
        }
        if (line.line().equals(PmiServer.EXITING)) {
          exiting.add(rank);
        }
        events.requested(rank, line.line());
      }
      return true;
    }

    private boolean admit(int id) {
      if (!unconnected.remove(id)) {
        return false;
      }
      rank = id;
      sockets.put(rank, socket);
      if (unconnected.isEmpty()) {
        onAllConnected.run();
      }
      return true;
    }

    private void hangUp() {
      try {
        socket.close();
      } catch (IOException _) {
        // It is closed all the same.
      }
      if (rank != UNKNOWN) {
        events.disconnected(rank);
      }
    }
  }
}
