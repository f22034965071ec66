package io.jfabric.tools.live;

import io.jfabric.FabricException;
import io.jfabric.Job;
import io.jfabric.internal.TemporaryFolders;
import io.jfabric.internal.live.LiveRank;
import io.jfabric.log.Loggers;
import java.io.IOException;
import java.io.Serializable;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The monitors of ranks that are processes. On one host each listens in a folder of the job's,
 * whose appearance has the others start. Across hosts each has published a TCP port.
 */
final class SocketPeers implements Peers {
  private static final Logger LOG = Loggers.of(SocketPeers.class);
  private static final int BACKLOG = 4096;
  private static final int MAX_SERVED = 64;
  private static final int CLOCK_READINGS = 16;
  private static final long RETRY_MILLIS = 50;

  private final Job job;
  private final Function<Request, Serializable> monitor;
  private final Tasks tasks;
  private final String key;

  /** Null if the job spans hosts. */
  private final @Nullable Path folder;

  private final long startNanos = System.nanoTime();
  private final Map<Integer, String> published = new ConcurrentHashMap<>();

  private final Semaphore served = new Semaphore(MAX_SERVED);
  private volatile @Nullable ServerSocketChannel listener;

  SocketPeers(Job job, Function<Request, Serializable> monitor, Tasks tasks) {
    this.job = job;
    this.monitor = monitor;
    this.tasks = tasks;
    key = job.authKey().orElse("");
    folder = job.localRanks().size() == job.size() ? LiveRank.socketFolder(key) : null;
  }

  void start() {
    if (folder == null || job.size() == 1) {
      return;
    }
    try {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      Path path = folder.resolve(Integer.toString(job.rank()));
      TemporaryFolders.made(path);
      listen(
          ServerSocketChannel.open(StandardProtocolFamily.UNIX)
              .bind(UnixDomainSocketAddress.of(path), BACKLOG));
    } catch (IOException | UnsupportedOperationException e) {
      LOG.warn("Rank {} will be missing from the reports on its job: {}", job.rank(), e.toString());
    }
  }

  void listen(ServerSocketChannel opened) {
    listener = opened;
    tasks.start(
        () -> {
          opened.configureBlocking(true);
          while (opened.isOpen()) {
            served.acquire();
            serve(opened.accept());
          }
        });
  }

  void serve(SocketChannel socket) {
    tasks.start(
        () -> {
          try (socket) {
            Connection connection = new Connection(socket);
            tasks.await(() -> connection.authenticate(key, false), Tasks.patienceNanos(job));
            Request request;
            do {
              request = (Request) connection.read();
              connection.write(monitor.apply(request));
            } while (request.kind() == Request.Kind.CLOCK);
          } finally {
            served.release();
          }
        });
  }

  @Override
  public Serializable call(int rank, Request request) throws IOException {
    if (rank == job.rank()) {
      return monitor.apply(request);
    }
    try (SocketChannel socket = SocketChannel.open(addressOf(rank))) {
      Connection connection = new Connection(socket);
      connection.authenticate(key, true);
      connection.write(request);
      return connection.read();
    }
  }

  /** The reading with the shortest round trip is good to half of that. */
  @Override
  public long clockOffset(int rank) throws IOException {
    if (job.localRanks().contains(rank)) {
      return 0;
    }
    try (SocketChannel socket = SocketChannel.open(addressOf(rank))) {
      Connection connection = new Connection(socket);
      connection.authenticate(key, true);
      long shortestNanos = Long.MAX_VALUE;
      long offset = 0;
      for (int i = 0; i < CLOCK_READINGS; i++) {
        long sentNanos = System.nanoTime();
        connection.write(new Request(Request.Kind.CLOCK, job.rank(), 0, ""));
        long theirs = (Long) connection.read();
        long tripNanos = System.nanoTime() - sentNanos;
        if (tripNanos < shortestNanos) {
          shortestNanos = tripNanos;
          offset = sentNanos + tripNanos / 2 - theirs;
        }
      }
      return Math.abs(offset) <= shortestNanos / 2 ? 0 : offset;
    }
  }

  @Override
  public void locate(int ranks) {
    for (int rank = 0; folder == null && rank < ranks; rank++) {
      try {
        var _ = publishedBy(rank);
      } catch (IOException e) {
        LOG.debug("cannot locate rank {}", rank, e);
      }
    }
  }

  /** A thread that waits in {@code accept} would delay the JVM's exit. */
  @Override
  public void close() {
    try {
      ServerSocketChannel open = listener;
      if (open != null) {
        open.close();
      }
      if (folder != null) {
        Files.deleteIfExists(folder.resolve(Integer.toString(job.rank())));
        Files.deleteIfExists(folder);
      }
    } catch (IOException _) {
      // The last rank to leave removes the folder.
    }
  }

  private SocketAddress addressOf(int rank) throws IOException {
    if (folder == null) {
      String[] portAndHost = publishedBy(rank).split(" ", 2);
      return new InetSocketAddress(portAndHost[1], Integer.parseInt(portAndHost[0]));
    }
    Path path = folder.resolve(Integer.toString(rank));
    // The others may not have seen the folder yet.
    while (Files.notExists(path) && System.nanoTime() - startNanos < Tasks.patienceNanos(job)) {
      try {
        TimeUnit.MILLISECONDS.sleep(RETRY_MILLIS);
      } catch (InterruptedException e) {
        throw new IOException("rank " + rank + " does not listen", e);
      }
    }
    return UnixDomainSocketAddress.of(path);
  }

  private String publishedBy(int rank) throws IOException {
    try {
      return published.computeIfAbsent(rank, _ -> job.get(rank, LiveRank.ADDRESS_KEY));
    } catch (IllegalArgumentException | FabricException e) {
      throw new IOException("rank " + rank + " has published no address for the tools", e);
    }
  }
}
