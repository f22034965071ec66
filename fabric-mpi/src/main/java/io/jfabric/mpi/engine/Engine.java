package io.jfabric.mpi.engine;

import io.jfabric.AddressVector;
import io.jfabric.Capability;
import io.jfabric.Completion;
import io.jfabric.CompletionLevel;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.Fabric;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.Progress;
import io.jfabric.Threading;
import io.jfabric.mpi.data.Guard;
import io.jfabric.mpi.data.ScratchPool;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One rank's place on the fabric: its endpoint, its peers, and the way to post. */
public final class Engine {

  private static final int IDLE_TRANSFER_LIMIT = 4096;

  private final Job job;
  private final int worldRank;
  private final Guard guard;
  private final Fabric fabric;
  private final Domain domain;
  private final AddressVector addresses;
  private final CompletionQueue queue;
  private final Endpoint endpoint;
  private final TagFormat tags;
  private final int maxInjectBytes;
  private final boolean observed;
  private final boolean onOneHost;
  private final Operation injection = Operation.create();
  private final ContextIds contexts = new ContextIds();
  private final LostPeers lostPeers;
  private final UnclaimedFailures unclaimed = new UnclaimedFailures();
  private final ProcessTable processes;
  private final Backlog transmits;
  private final Backlog receives;
  private final ScratchPool scratch;
  private final Pool<Transfer> transfers;
  private final ProgressLoop progress;
  private final Channel world;

  /**
   * Opens the endpoint and publishes its address, for {@link #meet} to share.
   *
   * @param wanted the layout to use, or null for the best that the provider allows
   */
  public Engine(Job job, boolean concurrent, @Nullable TagLayout wanted) {
    this.job = job;
    worldRank = job.rank();
    onOneHost = job.localRanks().size() == job.size();
    guard = new Guard(concurrent);
    fabric = openFabric(concurrent, wanted);
    boolean directed = fabric.hints().capabilities().contains(Capability.DIRECTED_RECEIVE);
    tags = new TagFormat(directed ? TagLayout.SOURCE_IN_DATA : TagLayout.SOURCE_IN_TAG, job.size());
    domain = fabric.openDomain();
    maxInjectBytes = domain.buffersSends() ? fabric.info().maxInjectBytes() : -1;
    observed = domain.isObserved();
    addresses = domain.openAddressVector();
    queue = domain.openCompletionQueue();
    endpoint =
        domain.endpoint().addressVector(addresses).completionQueue(queue).noReconnect().open();
    processes = new ProcessTable(job, addresses, endpoint.address());
    lostPeers = new LostPeers(processes);
    transmits = new Backlog(endpoint);
    receives = new Backlog(endpoint);
    scratch = new ScratchPool(guard);
    transfers = new Pool<>(guard, IDLE_TRANSFER_LIMIT, () -> new Transfer(this));
    progress = new ProgressLoop(this, queue);
    RankMap everybody = RankMap.range(0, job.size());
    world = new Channel(this, ContextIds.WORLD, everybody, everybody);
  }

  private static Fabric openFabric(boolean concurrent, @Nullable TagLayout wanted) {
    Hints plain =
        Hints.builder()
            .capabilities(Capability.TAGGED, Capability.RMA, Capability.ATOMIC)
            .progress(Progress.STANDBY)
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

  /**
   * Waits, through any interrupt, until every rank of the job is here and what it put can be read.
   */
  public void meet(String call) {
    progress.await(() -> !hasBacklog(), call);
    domain.labelWaits(call);
    boolean interrupted = Thread.interrupted();
    while (!passesBarrier()) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean passesBarrier() {
    guard.enter();
    try {
      job.barrier(queue.progressSet());
      return true;
    } catch (InterruptedException e) {
      return false;
    } finally {
      guard.leave();
    }
  }

  /** Starts to finalize, and gives a failure that no call has reported, if there is one. */
  public @Nullable Failure takeUnclaimedFailure() {
    progress.poll();
    return unclaimed.close();
  }

  /** Drops the messages that nobody received, and describes each. */
  public List<String> discardUnreceived() {
    List<String> found = new ArrayList<>();
    progress.poll();
    for (int left = endpoint.statistics().unexpectedMessages(); left > 0; left--) {
      Sweep sweep = new Sweep(tags, found);
      receive(sweep);
      progress.await(sweep, "MPI_Finalize");
    }
    return found;
  }

  /** Closes everything. Regions must be closed already. */
  public void close() {
    endpoint.close();
    queue.close();
    addresses.close();
    domain.close();
    fabric.close();
  }

  /** A transfer to bind and start. */
  public Transfer transfer() {
    return transfers.take();
  }

  void recycle(Transfer transfer) {
    transfers.give(transfer);
  }

  /**
   * Sends a message that needs no further attention, if it is small and can leave at once.
   *
   * @param source what the receiver takes for the sender's rank
   */
  public boolean tryInject(
      int destination,
      long bits,
      int source,
      MemorySegment segment,
      long offset,
      long length,
      @Nullable Object label) {
    if (length > maxInjectBytes) {
      return false;
    }
    guard.lock();
    try {
      ProcessTable.Entry receiver = processes.of(destination);
      if (!receiver.reached || !transmits.isEmpty()) {
        return false;
      }
      injection
          .send(receiver.peer)
          .tag(bits)
          .buffer(segment, offset, length)
          .inject()
          .noCompletion();
      if (tags.isSourceInData()) {
        injection.data(source);
      }
      boolean sent = endpoint.tryPost(label == null ? injection : injection.label(label));
      // Holding on to a small buffer spares the next send a collector barrier.
      if (segment.byteSize() > maxInjectBytes) {
        Backlog.releaseBuffer(injection);
      }
      return sent;
    } finally {
      guard.unlock();
    }
  }

  /** Posts a receive into a whole segment, if it can be done at once. */
  boolean tryReceive(Transfer receive, int from, long bits, int tag, MemorySegment segment) {
    guard.lock();
    try {
      // A checking tool needs the label, which only a description has.
      return !observed
          && receives.isEmpty()
          && endpoint.tryReceiveTagged(
              segment, source(from), bits, tags.ignoredBits(from, tag), receive);
    } finally {
      guard.unlock();
    }
  }

  /** Whether the endpoint is told of a receive's source, and so fails it if that is lost. */
  boolean directs(int source) {
    return tags.isSourceInData() && source != TagLayout.ANY;
  }

  private Peer source(int from) {
    return directs(from) ? peer(from) : Peer.ANY;
  }

  /** Starts the description of a send. Its end is to be told to {@link #sent}. */
  public void describeSend(Operation send, int destination, long bits, int source) {
    ProcessTable.Entry receiver = processes.of(destination);
    send.send(receiver.peer).tag(bits);
    if (receiver.reached) {
      send.level(CompletionLevel.INJECT);
    }
    if (tags.isSourceInData()) {
      send.data(source);
    }
  }

  /** Starts the description of a receive. The process and the tag may be {@link TagLayout#ANY}. */
  public void describeReceive(Operation receive, int from, long bits, int tag) {
    receive.receive(source(from)).tag(bits);
    long ignored = tags.ignoredBits(from, tag);
    if (ignored != 0) {
      receive.ignore(ignored);
    }
  }

  /** Notes how a send to a process has ended. Call it under the guard. */
  public void sent(int destination, Completion entry) {
    processes.of(destination).reached = !entry.failed();
  }

  /** The peer of a process. Call it under the guard. */
  public Peer peer(int process) {
    return processes.of(process).peer;
  }

  /** Posts a send, read, write or atomic, now or once there is room. */
  public void transmit(Post post) {
    submit(transmits, post);
  }

  /** Posts a receive, now or once there is room. */
  public void receive(Post post) {
    submit(receives, post);
  }

  private void submit(Backlog backlog, Post post) {
    guard.lock();
    try {
      if (!backlog.submit(post)) {
        progress.wake();
      }
    } finally {
      guard.unlock();
    }
  }

  /**
   * Asks to cancel a post. Call it under the guard.
   *
   * @return true if it never reached the endpoint, and so gets no completion
   */
  public boolean withdraw(Post post) {
    if (transmits.remove(post) || receives.remove(post)) {
      return true;
    }
    endpoint.cancel(post);
    return false;
  }

  boolean hasBacklog() {
    return !transmits.isEmpty() || !receives.isEmpty();
  }

  void retryBacklog() {
    guard.lock();
    try {
      receives.retry();
      transmits.retry();
    } finally {
      guard.unlock();
    }
  }

  /** Hands a completion to the post that is its context. */
  void dispatch(Completion entry) {
    guard.lock();
    try {
      Object context = entry.context();
      if (context instanceof Transfer transfer) {
        transfer.completed(entry);
      } else if (context instanceof Post post) {
        post.completed(entry);
      } else if (!(entry.isPeerLoss() && unclaimed.isClosed())) {
        failedWithoutPost(entry);
      }
    } finally {
      guard.unlock();
    }
  }

  /** Takes the loss of a peer, or the failure of an inject. */
  private void failedWithoutPost(Completion entry) {
    int process = processes.numberOf(entry.peerAddress());
    if (process != ProcessTable.NONE) {
      // The next send to that process is to wait for its outcome.
      processes.of(process).reached = false;
    }
    if (!entry.isPeerLoss()) {
      unclaimed.add(Failure.of(entry, process).in("a send that had returned"));
    } else if (process != ProcessTable.NONE) {
      lostPeers.add(Failure.of(entry, process));
    }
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

  public TagFormat tags() {
    return tags;
  }

  /** Whether a checking tool watches. */
  public boolean isObserved() {
    return observed;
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

  public ProgressLoop progress() {
    return progress;
  }

  public Channel world() {
    return world;
  }
}
