package io.jfabric.mpi.engine;

import static java.util.Objects.requireNonNull;

import io.jfabric.AddressVector;
import io.jfabric.Capability;
import io.jfabric.Completion;
import io.jfabric.CompletionLevel;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.DomainTools;
import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.Fabric;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.Profiler;
import io.jfabric.Progress;
import io.jfabric.Setting;
import io.jfabric.Threading;
import io.jfabric.choice.Chooser;
import io.jfabric.cost.CallCosts;
import io.jfabric.mpi.data.Guard;
import io.jfabric.mpi.data.ScratchPool;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import io.jfabric.spawn.Universe;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One rank's place on the fabric: its endpoint, its peers, and the way to post. */
public final class Engine {

  private static final int IDLE_TRANSFER_LIMIT = 4096;

  /** The most that the setting allows; the heap runs out long before. */
  private static final long MAX_UNMATCHED_SENDS = 1 << 30;

  private final Job job;
  private final int worldRank;
  private final Guard guard;
  private final Fabric fabric;
  private final Domain domain;
  private final AddressVector addresses;
  private final CompletionQueue queue;
  private final Endpoint endpoint;
  private final TagFormat tags;
  private final boolean observed;
  private final @Nullable Chooser chooser;
  private final MpiLayer layer;
  private final @Nullable Profiler profiler;
  private final @Nullable CallCosts costs;
  private @Nullable Runnable beforeReturn;
  private final boolean onOneHost;
  private final ContextIds contexts = new ContextIds();
  private final LostPeers lostPeers;
  private final UnclaimedFailures unclaimed = new UnclaimedFailures();
  private final ProcessTable processes;
  private final Posts posts;
  private final ScratchPool scratch;
  private final Pool<Transfer> transfers;
  private final RankProgress progress;
  private final Channel world;
  private @Nullable OtherJobs otherJobs;

  /**
   * Opens the endpoint and publishes its address, for {@link RankProgress#meet} to share.
   *
   * @param wanted the layout to use, or null for the best that the provider allows
   */
  public Engine(Job job, boolean concurrent, @Nullable TagLayout wanted) {
    this.job = job;
    worldRank = job.rank();
    onOneHost = job.localRanks().size() == job.size();
    guard = new Guard(concurrent);
    Hints settings = Hints.builder().build();
    boolean hasUsersKey =
        !settings.get(Setting.AUTH_KEY).isEmpty() || !settings.get(Setting.AUTH_KEY_FILE).isEmpty();
    String key = hasUsersKey ? null : keyOf(job);
    fabric = openFabric(concurrent, wanted, key);
    boolean directed = fabric.hints().capabilities().contains(Capability.DIRECTED_RECEIVE);
    tags = new TagFormat(directed ? TagLayout.SOURCE_IN_DATA : TagLayout.SOURCE_IN_TAG, job.size());
    domain = fabric.openDomain();
    observed = domain.tools().isObserved();
    layer = new MpiLayer(tags);
    domain.tools().describeLayer(layer);
    profiler = job.profiler();
    costs = job instanceof CallCosts modelled ? modelled : null;
    addresses = domain.openAddressVector();
    processes = new ProcessTable(job, addresses, key);
    lostPeers = new LostPeers(processes);
    queue = domain.openHandlerQueue(new Completions(guard, processes, lostPeers, unclaimed));
    endpoint =
        domain
            .endpoint()
            .addressVector(addresses)
            .completionQueue(queue)
            .completionLevel(CompletionLevel.INJECT)
            .noReconnect()
            .open();
    processes.publish(endpoint.address());
    posts = new Posts(endpoint, processes, tags);
    scratch = ScratchPool.ofHeap(guard);
    transfers = new Pool<>(guard, IDLE_TRANSFER_LIMIT, () -> new Transfer(this));
    progress = new RankProgress(job, domain, endpoint.queueing(), guard);

    chooser = observed ? Chooser.of(job) : null;
    if (chooser != null) {
      chooser.adoptLatestDomain(progress::awaitCondition);
    }

    RankMap everybody = RankMap.range(0, job.size());
    world = new Channel(tags, worldRank, ContextIds.WORLD, everybody, everybody);
  }

  /** A job of one may open a port, so it needs a key too. A simulation has no strangers. */
  private static String keyOf(Job job) {
    return job.authKey().isPresent() || job.size() > 1 || job instanceof Universe
        ? job.authKey().orElse("")
        : UUID.randomUUID().toString();
  }

  private static Fabric openFabric(
      boolean concurrent, @Nullable TagLayout wanted, @Nullable String key) {
    Hints.Builder hints = Hints.builder();
    if (key != null) {
      hints.set(Setting.AUTH_KEY, key);
    }
    Hints plain =
        hints
            .capabilities(Capability.TAGGED, Capability.RMA, Capability.ATOMIC)
            .progress(Progress.STANDBY)
            // A limit would stop the messages behind it, which a program may need first.
            .set(Setting.UNEXPECTED_ANNOUNCEMENTS, MAX_UNMATCHED_SENDS)
            .threading(concurrent ? Threading.SAFE : Threading.DOMAIN)
            .build();
    if (wanted != TagLayout.SOURCE_IN_TAG) {
      try {
        return Fabric.open(plain.toBuilder().capabilities(Capability.DIRECTED_RECEIVE).build());
      } catch (FabricException e) {
        if (wanted != null || e.code() != ErrorCode.ENODATA) {
          throw e;
        }
      }
    }
    return Fabric.open(plain);
  }

  /** Starts to finalize, and gives a failure that no call has reported, if there is one. */
  public @Nullable Failure takeUnclaimedFailure() {
    progress.poll();
    if (otherJobs != null) {
      otherJobs.sayGoodbye();
    }
    return unclaimed.close();
  }

  /** Drops the messages that nobody received, and describes each. */
  public List<String> discardUnreceived() {
    progress.poll();
    guard.lock();
    try {
      if (otherJobs != null) {
        otherJobs.close();
      }
      return Sweep.discardAll(posts, tags);
    } finally {
      guard.unlock();
    }
  }

  /** Closes everything. Regions must be closed already. */
  public void close() {
    endpoint.close();
    queue.close();
    addresses.close();
    domain.close();
    fabric.close();
  }

  /** A call of the program's begins, with so much data. {@link #exit} must follow. */
  public void enter(String call, long bytes) {
    if (profiler != null) {
      profiler.enter(call, bytes);
    }
    if (beforeReturn != null) {
      CallStack.reset(true);
    }
  }

  /** A call that has been entered, and that closing exits. */
  public interface Call extends AutoCloseable {
    @Override
    void close();
  }

  /** As {@link #enter}, for a call of several collectives, which would each count as a call. */
  public Call begin(String call) {
    enter(call, 0);
    return this::exit;
  }

  public void exit() {
    if (profiler != null) {
      profiler.exit();
    }
    if (beforeReturn != null) {
      CallStack.reset(false);
      beforeReturn.run();
    }
  }

  /** In a simulation, takes the time of MPI's own software for one call. */
  public void chargeCall() {
    if (costs != null) {
      costs.chargeMpiCall();
    }
  }

  /** Sets what a checking tool has done at each {@link #exit}. */
  public void beforeReturn(Runnable action) {
    beforeReturn = action;
  }

  /**
   * From the first call on, a process outside the job may end a wait, so no deadlock is certain.
   */
  public OtherJobs otherJobs() {
    return guard.call(
        () -> {
          if (otherJobs == null) {
            layer.open();
            otherJobs = new OtherJobs(this, processes);
          }
          return otherJobs;
        });
  }

  /** Whether one process comes before another, in an order that all jobs agree on. */
  public boolean precedes(int process, int other) {
    if (!ProcessTable.isForeign(process) && !ProcessTable.isForeign(other)) {
      return process < other;
    }
    Contact first = otherJobs().contactOf(process);
    Contact second = otherJobs().contactOf(other);
    return first.job() == second.job() ? first.rank() < second.rank() : first.job() < second.job();
  }

  /** The name of the provider in use. */
  public String provider() {
    return endpoint.address().provider();
  }

  /** The processes that this one has sent messages to. */
  public List<Integer> destinations() {
    guard.lock();
    try {
      return processes.destinations();
    } finally {
      guard.unlock();
    }
  }

  /** A transfer to bind and start. */
  public Transfer transfer() {
    return transfers.take();
  }

  /** A transfer of some bytes, to start. */
  public Transfer transfer(byte[] bytes) {
    Transfer transfer = transfer();
    transfer.payload().bind(requireNonNull(View.of(bytes)), 0, bytes.length, TypeMap.BYTE);
    return transfer;
  }

  void recycle(Transfer transfer) {
    transfers.give(transfer);
  }

  public Posts posts() {
    return posts;
  }

  /** The failure that an error entry stands for. Call it under the guard. */
  public Failure failureOf(Completion entry) {
    return Failure.of(entry, processes.numberOf(entry.peerAddress()));
  }

  public LostPeers lostPeers() {
    return lostPeers;
  }

  public UnclaimedFailures unclaimed() {
    return unclaimed;
  }

  public Job job() {
    return job;
  }

  /** This process's rank in its job, for people to read. */
  public int worldRank() {
    return worldRank;
  }

  /** This process's number in the {@link ProcessTable}. */
  public int ownProcess() {
    return worldRank;
  }

  public Guard guard() {
    return guard;
  }

  public Domain domain() {
    return domain;
  }

  public DomainTools tools() {
    return domain.tools();
  }

  public TagFormat tags() {
    return tags;
  }

  /** Whether a checking tool watches. */
  public boolean isObserved() {
    return observed;
  }

  /** The tool that makes this rank's choices, if one explores them. */
  public @Nullable Chooser chooser() {
    return chooser;
  }

  public boolean isOnOneHost() {
    return onOneHost;
  }

  public ContextIds contexts() {
    return contexts;
  }

  public ScratchPool scratch() {
    return scratch;
  }

  public RankProgress progress() {
    return progress;
  }

  public Channel world() {
    return world;
  }
}
