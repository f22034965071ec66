package io.jfabric.launch.pmi;

import io.jfabric.FabricException;
import io.jfabric.launch.text.Ranges;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** The launcher's side of PMI-1, on a Unix socket that only its owner can reach. */
public final class PmiServer implements AutoCloseable {
  private final int size;
  private final Listener listener;
  private final Path socketFile;
  private final ServerSocketChannel server;
  private final List<SocketChannel> sockets = new CopyOnWriteArrayList<>();
  private final Map<Integer, PmiChannel> ranks = new HashMap<>();
  private final Map<String, String> values = new ConcurrentHashMap<>();
  private final BitSet waiting = new BitSet();
  private final BitSet exited = new BitSet();

  /** What the launcher learns from its ranks. Called on the server's threads. */
  public interface Listener {
    void allConnected();

    /** The rank has finalized or closed its connection. */
    void leaving(int rank);

    /** The job cannot go on; {@code what} continues a sentence that starts with the rank. */
    void failed(int rank, String what);
  }

  /** Listens at the given path, whose folder must be private. */
  public PmiServer(Path socketFile, int size, Listener listener) throws IOException {
    this.size = size;
    this.listener = listener;
    this.socketFile = socketFile;
    server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      server.bind(UnixDomainSocketAddress.of(socketFile), size);
    } catch (IOException e) {
      server.close();
      throw new IOException("cannot listen at " + socketFile + ": " + e.getMessage(), e);
    }
    Thread.ofPlatform().daemon().name("fabric-pmi-accept").start(this::accept);
  }

  /** The variables that lead a rank here. */
  public Map<String, String> environment(int rank) {
    return Map.of(
        LaunchEnvironment.SOCKET, socketFile.toString(), "PMI_ID", Integer.toString(rank));
  }

  /** Notes that a rank has ended well, which fails any barrier that needs it. */
  public synchronized void exited(int rank) {
    exited.set(rank);
    failIfDeserted();
  }

  @Override
  public void close() throws IOException {
    server.close();
    for (SocketChannel socket : sockets) {
      if (socket.isOpen()) {
        socket.shutdownInput();
      }
    }
  }

  private void accept() {
    try {
      while (true) {
        SocketChannel socket = server.accept();
        sockets.add(socket);
        PmiChannel channel = new PmiChannel(socket);
        Thread.ofPlatform().daemon().name("fabric-pmi-serve").start(() -> serve(socket, channel));
      }
    } catch (IOException e) {
      if (server.isOpen()) {
        listener.failed(
            sockets.size(), "or another could not connect to the launcher: " + e.getMessage());
      }
    }
  }

  private void serve(SocketChannel socket, PmiChannel channel) {
    int rank = -1;
    try (socket) {
      try {
        PmiMessage hello = channel.read();
        if (hello != null && admit(hello.expect("initack").number("pmiid"), channel)) {
          rank = hello.number("pmiid");
          for (PmiMessage request = channel.read(); request != null; request = channel.read()) {
            answer(rank, channel, request);
          }
        }
      } finally {
        channel.stopReading();
      }
    } catch (FabricException | ProtocolException e) {
      if (rank >= 0) {
        listener.failed(rank, "broke the launch protocol: " + e.getMessage());
      }
    } catch (IOException _) {
      // The rank has died, and its exit code will say why.
    }
    if (rank >= 0) {
      listener.leaving(rank);
    }
  }

  private synchronized boolean admit(int rank, PmiChannel channel) throws IOException {
    if (rank < 0 || rank >= size || ranks.putIfAbsent(rank, channel) != null) {
      return false;
    }
    channel.write(
        "cmd=initack\ncmd=set size=" + size + "\ncmd=set rank=" + rank + "\ncmd=set debug=0");
    if (ranks.size() == size) {
      listener.allConnected();
    }
    return true;
  }

  private void answer(int rank, PmiChannel channel, PmiMessage request) throws IOException {
    switch (request.text("cmd")) {
      case "init" -> channel.write("cmd=response_to_init pmi_version=1 pmi_subversion=1");
      case "get_maxes" -> channel.write("cmd=maxes kvsname_max=256 keylen_max=64 vallen_max=1024");
      case "get_my_kvsname" -> channel.write("cmd=my_kvsname kvsname=job");
      case "put" -> {
        values.put(request.text("key"), request.text("value"));
        channel.write("cmd=put_result");
      }
      case "get" -> {
        String value = values.get(request.text("key"));
        channel.write("cmd=get_result " + (value == null ? "rc=-1" : "value=" + value));
      }
      case "barrier_in" -> enterBarrier(rank);
      case "finalize" -> {
        listener.leaving(rank);
        channel.write("cmd=finalize_ack");
      }
      case "abort" -> listener.failed(rank, "aborted with code " + request.number("exitcode"));
      default -> throw request.malformed("a known command");
    }
  }

  private synchronized void enterBarrier(int rank) {
    waiting.set(rank);
    if (waiting.cardinality() < size) {
      failIfDeserted();
      return;
    }
    waiting.clear();
    for (PmiChannel channel : ranks.values()) {
      try {
        channel.write("cmd=barrier_out");
      } catch (IOException _) {
        // That rank's exit is reported; the others must still be let out.
      }
    }
  }

  private void failIfDeserted() {
    BitSet deserters = (BitSet) exited.clone();
    deserters.andNot(waiting);
    if (!deserters.isEmpty() && !waiting.isEmpty()) {
      listener.failed(
          deserters.nextSetBit(0),
          "exited without entering the barrier in which "
              + (waiting.cardinality() == 1 ? "rank " : "ranks ")
              + Ranges.format(waiting)
              + " waited");
    }
  }
}
