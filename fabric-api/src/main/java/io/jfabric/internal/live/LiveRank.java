package io.jfabric.internal.live;

import io.jfabric.Domain;
import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.Setting;
import io.jfabric.log.Loggers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Where the core, the launcher and the tools meet for one real rank. The tools are loaded only when
 * a setting asks for them, a wait stalls, or somebody asks about the job. Thread-safe.
 */
public final class LiveRank {
  /** The key under which a rank of a job on several hosts publishes "PORT HOST" for the tools. */
  public static final String ADDRESS_KEY = "fabric.tools";

  public static final String SOCKET_FOLDER_PREFIX = "jfabric-tools-";

  private static final int BACKLOG = 4096;
  private static final LiveRank OF_PROCESS = new LiveRank(null, List.of());
  private static final ThreadLocal<@Nullable LiveRank> OF_THREAD = new InheritableThreadLocal<>();

  /** The rank's threads, if it shares its JVM with the other ranks. */
  public final @Nullable ThreadGroup threads;

  /** All ranks of a job of threads; else empty. */
  public final List<LiveRank> siblings;

  /** The thread that is in the job's barrier, since {@link #barrierSinceNanos}. */
  public volatile @Nullable Thread inBarrier;

  public volatile long barrierSinceNanos;
  public volatile long barriersEntered;

  /** Read early, since a thread that is pinned later sees only its own. */
  private volatile int cpus = Runtime.getRuntime().availableProcessors();

  private final Map<Domain, Boolean> domains = Collections.synchronizedMap(new WeakHashMap<>(2));
  private volatile @Nullable Job job;
  private volatile @Nullable RankTools tools;
  private @Nullable ServerSocketChannel listener;

  public LiveRank(@Nullable ThreadGroup threads, List<LiveRank> siblings) {
    this.threads = threads;
    this.siblings = siblings;
  }

  public static LiveRank ofProcess() {
    return OF_PROCESS;
  }

  public static LiveRank current() {
    LiveRank own = OF_THREAD.get();
    return own != null ? own : OF_PROCESS;
  }

  /** Makes this the rank of the calling thread, and of those that it starts. */
  public void adoptCurrentThread() {
    OF_THREAD.set(this);
  }

  /** Where ranks of one host and {@code fabric status} meet, whatever their settings. */
  public static Path meetingPlace() {
    Path shared = Path.of("/tmp");
    return Files.isDirectory(shared) ? shared : Path.of(System.getProperty("java.io.tmpdir"));
  }

  /** The folder whose existence asks a process for the state of its job. */
  public static Path statusFolder(long pid) {
    return meetingPlace().resolve("jfabric-status-" + pid);
  }

  /** The folder whose existence has the ranks of a job on one host start their tools. */
  public static Path socketFolder(String jobKey) {
    return meetingPlace()
        .resolve(SOCKET_FOLDER_PREFIX.concat(Integer.toHexString(jobKey.hashCode())));
  }

  /** Notes the job, and starts the tools if a setting asks for them. */
  public void joined(Job joined) {
    job = joined;
    if (areToolsWanted() && tools() == null) {
      throw new FabricException(
          ErrorCode.ENODATA,
          "checks, reports and traces need fabric-tools: add it to the class path or module path");
    }
  }

  /** Null until the rank has joined a job. */
  public @Nullable Job job() {
    return job;
  }

  /** A launcher that binds each rank to a core lets it see only that one of the job's CPUs. */
  public void noteCpusOfLocalRanks(int count) {
    cpus = Math.max(cpus, count);
  }

  /** Whether the job's ranks on this host, if like this one, have more domains than CPUs. */
  public boolean isOversubscribed() {
    Job joined = job;
    return (joined == null ? 1L : joined.localRanks().size()) * domains.size() > cpus;
  }

  public void opened(Domain domain) {
    domains.put(domain, true);
  }

  public void closed(Domain domain) {
    domains.remove(domain);
  }

  public List<Domain> domains() {
    synchronized (domains) {
      return List.copyOf(domains.keySet());
    }
  }

  /** The core's observer for a new domain, if a setting asks for one. */
  public @Nullable Object newObserver() {
    RankTools wanted = wantedTools();
    return wanted == null ? null : wanted.newObserver();
  }

  /** The tools if a setting asks for them, for which the rank joins its job if it has not. */
  private @Nullable RankTools wantedTools() {
    if (job == null && areToolsWanted()) {
      joined(Job.current());
    }
    return tools;
  }

  /** Returns whether the tools take over the reporting of a wait that makes no progress. */
  public boolean stalled(long quietNanos) {
    Job joined = job;
    RankTools started = joined == null || joined.authKey().isEmpty() ? null : tools();
    if (started != null) {
      started.stalled(quietNanos);
    }
    return started != null;
  }

  public @Nullable RankTools toolsIfStarted() {
    return tools;
  }

  /** Starts the tools. Null if they are not installed, or the rank has joined no job. */
  public synchronized @Nullable RankTools tools() {
    if (tools == null && job != null) {
      RankTools started =
          ServiceLoader.load(ToolsProvider.class, LiveRank.class.getClassLoader())
              .findFirst()
              .map(provider -> provider.start(this))
              .orElse(null);
      if (started != null && listener != null) {
        started.listen(listener);
      }
      tools = started;
    }
    return tools;
  }

  /**
   * Lets the tools of other hosts reach this rank, from the next barrier on. A launcher passes on
   * nothing without a barrier, so this cannot wait for a stall.
   */
  public synchronized void listen(Job across, InetAddress own, String advertisedHost) {
    if (listener != null) {
      return;
    }
    try {
      ServerSocketChannel opened = ServerSocketChannel.open();
      listener = opened;
      opened.bind(new InetSocketAddress(own, 0), BACKLOG).configureBlocking(false);
      across.put(ADDRESS_KEY, opened.socket().getLocalPort() + " " + advertisedHost);
      RankTools started = tools;
      if (started != null) {
        started.listen(opened);
      }
    } catch (IOException e) {
      Loggers.of(LiveRank.class).debug("this rank will be missing from reports on its job", e);
    }
  }

  /** Starts the tools if another host has connected. */
  public synchronized void acceptFirst() throws IOException {
    SocketChannel accepted = tools == null && listener != null ? listener.accept() : null;
    if (accepted != null) {
      RankTools started = tools();
      if (started == null) {
        accepted.close();
      } else {
        started.serve(accepted);
      }
    }
  }

  private static boolean areToolsWanted() {
    Hints settings = Hints.builder().build();
    return settings.get(Setting.CHECKS)
        || !settings.get(Setting.REPORT_FILE).isEmpty()
        || !settings.get(Setting.TRACE_FILE).isEmpty()
        || !settings.get(Setting.FIGURES_FILE).isEmpty();
  }
}
