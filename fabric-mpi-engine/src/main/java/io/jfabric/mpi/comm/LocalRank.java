package io.jfabric.mpi.comm;

import io.jfabric.FabricException;
import io.jfabric.Job;
import io.jfabric.Profiler;
import io.jfabric.mpi.data.ScratchPool;
import io.jfabric.mpi.data.ViewCache;
import io.jfabric.mpi.engine.Channel;
import io.jfabric.mpi.engine.ContextIds;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Failure;
import io.jfabric.mpi.engine.Pool;
import io.jfabric.mpi.engine.RankMap;
import io.jfabric.spawn.Origin;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** All that the calling rank has between {@code Init} and {@code Finalize}. */
public final class LocalRank {
  private static final int IDLE_COLLECTIVE_LIMIT = 64;
  private static final int NAMED_MESSAGE_LIMIT = 8;
  private static final int SHORT_DATA_LIMIT = 1000;

  // Spares the main thread of a process the search for its job. Only that thread acts on the value.
  private static @Nullable LocalRank latest;

  public final Engine engine;
  public final int threadLevel;
  public final Thread mainThread = Thread.currentThread();
  public final List<String> arguments;
  public final Origin origin;
  public final boolean stagesNonblockingCalls = Binding.installed().stagesNonblockingCalls();
  final ScratchPool operands;
  final ViewCache views = new ViewCache();
  public final Keyvals keyvals = new Keyvals();
  public final BufferedSends bufferedSends;
  final Pool<Collective> collectives;
  public final Communicator world;
  public final Communicator self;
  public final @Nullable Checks checks;

  /** Carries serialized objects. Its ranks are the numbers of the processes. */
  public final Channel objectBodies;

  private final AtomicInteger objectTags = new AtomicInteger();
  private final Map<DatatypeState, Annotations> predefinedTypes = new ConcurrentHashMap<>(0);
  private final List<Runnable> closers = new CopyOnWriteArrayList<>();
  private final AtomicInteger shortDataSeen = new AtomicInteger();
  private final CopyOnWriteArrayList<String> shortDataPlaces = new CopyOnWriteArrayList<>();
  private boolean finalized;

  /** What {@code Finalize} does first, for a rank that has opened ports or spawned. */
  public @Nullable Runnable beforeFinalize;

  /** Whether errors have ever been set to return, on any communicator, window or file. */
  volatile boolean handlesErrors;

  private LocalRank(Engine engine, int threadLevel, List<String> arguments) {
    this.engine = engine;
    this.threadLevel = threadLevel;
    this.arguments = arguments;
    origin = engine.job().local(Origin.class, () -> Origin.NONE);
    operands = ScratchPool.ofNative(engine.guard());
    bufferedSends = new BufferedSends(engine);
    checks = engine.isObserved() ? new Checks(engine) : null;
    RankMap alone = RankMap.range(engine.ownProcess(), 1);
    world = new Communicator(this, engine, engine.world(), ErrorPolicy.FATAL);
    self =
        new Communicator(
            this, engine, new Channel(engine, ContextIds.SELF, alone, alone), ErrorPolicy.FATAL);
    engine
        .guard()
        .onMisuse(
            message -> {
              throw Errors.scopeOf(this).fail(ErrorClass.ERR_OTHER, message);
            });
    engine.unclaimed().setHandler(this::onUnclaimed);
    objectBodies = Channel.ofProcesses(engine, "the objects of a message");

    world.setName("MPI_COMM_WORLD");
    self.setName("MPI_COMM_SELF");
    collectives = new Pool<>(engine.guard(), IDLE_COLLECTIVE_LIMIT, () -> new Collective(world));
  }

  // The loss of a rank belongs to no communicator, and a call on one that returns errors may be
  // about to report it. The other end hears of the loss too, so it does not wait for a lost
  // message.
  private void onUnclaimed(Failure failure) {
    if (failure.kind() != Failure.Kind.PEER_LOST || !handlesErrors) {
      Errors.scopeOf(this).abortIfFatal(Errors.make(failure));
    }
  }

  /** The calling rank, or null before {@code Init} and after {@code Finalize}. */
  static @Nullable LocalRank find() {
    LocalRank cached = latest;
    return cached != null && cached.mainThread == Thread.currentThread()
        ? cached
        : Lifecycle.current().running;
  }

  public static LocalRank current() {
    LocalRank rank = find();
    if (rank == null) {
      throw notRunning(Lifecycle.current().initialized);
    }
    return rank;
  }

  /** The calling rank, even after {@code Finalize}; its user must {@link #checkRunning}. */
  public static LocalRank currentOrFinalized() {
    LocalRank rank = find();
    if (rank == null) {
      rank = Lifecycle.current().finalized;
    }
    return rank == null ? current() : rank;
  }

  public boolean isSpawned() {
    return !origin.parent().isEmpty();
  }

  public void checkRunning() {
    if (finalized) {
      throw notRunning(true);
    }
  }

  private static RuntimeException notRunning(boolean finalized) {
    throw misplaced(finalized ? "MPI is finalized." : "MPI is not initialized.");
  }

  private static RuntimeException misplaced(String message) {
    throw Errors.thrown(new MpiError(ErrorClass.ERR_OTHER, message, null));
  }

  public static void init(int threadLevel, List<String> arguments) {
    Binding.installed(); // Two of them would mix their classes.
    Lifecycle lifecycle = Lifecycle.current();
    if (lifecycle.initialized) {
      throw lifecycle.isFinalized() ? notRunning(true) : misplaced("MPI is already initialized.");
    }
    Job job = Job.current();
    LocalRank rank;
    Profiler profiler = job.profiler();
    if (profiler != null) {
      profiler.enter("MPI_Init", 0);
    }
    try {
      Engine engine = new Engine(job, threadLevel == Constants.THREAD_MULTIPLE, lifecycle.layout);
      rank = new LocalRank(engine, threadLevel, arguments);
      lifecycle.unclosed.set(rank);
      job.abortOnExit("the rank ended without calling MPI.Finalize()");
      engine.progress().meet("MPI_Init");

      if (rank.checks != null) {
        rank.checks.start();
      }
    } catch (FabricException | IllegalArgumentException e) {
      throw Errors.thrown(
          Errors.make(ErrorClass.ERR_OTHER, "MPI cannot start: " + e.getMessage(), e));
    } finally {
      if (profiler != null) {
        profiler.exit();
      }
    }
    lifecycle.running = rank;
    lifecycle.initialized = true;
    if (!rank.mainThread.isVirtual()) {
      latest = rank;
    }
  }

  public void finish() {
    engine.enter("MPI_Finalize", 0);
    try {
      leaveJob();
    } finally {
      engine.exit();
    }
  }

  /** Warns that the API calls {@link #finish} for the program, if a checking tool watches. */
  public void warnOfImpliedFinalize() {
    if (checks != null) {
      engine
          .tools()
          .warn(
              "rank "
                  + engine.worldRank()
                  + " ends without MPI.Finalize(), which is not portable; call it on every rank");
    }
  }

  private void leaveJob() {
    if (beforeFinalize != null) {
      beforeFinalize.run();
    }
    if (checks != null) {
      checks.finalizing(world);
    }
    Failure unclaimed = engine.takeUnclaimedFailure();
    try {
      engine.progress().meet("MPI_Finalize");

      if (checks != null) {
        checks.stop();
      }
      List<String> unreceived = engine.discardUnreceived();
      if (checks != null) {
        checks.reportLeftovers(unreceived);
      } else if (!unreceived.isEmpty()) {
        warnOfUnreceived(unreceived);
      }
      Lifecycle.current().close();
    } catch (FabricException e) {
      throw world.raise(
          Errors.make(ErrorClass.ERR_OTHER, "MPI cannot finish: " + e.getMessage(), e));
    }
    finalized = true;
    Lifecycle.current().finalized = this;
    Lifecycle.current().running = null;
    if (latest == this) {
      latest = null;
    }
    engine.job().abortOnExit(null);
    if (unclaimed != null) {
      throw Errors.thrown(Errors.make(unclaimed));
    }
  }

  private void warnOfUnreceived(List<String> messages) {
    int unnamed = messages.size() - NAMED_MESSAGE_LIMIT;
    engine
        .tools()
        .warn(
            "left over at MPI_Finalize on rank "
                + engine.worldRank()
                + " and never received: "
                + String.join(
                    "; ", messages.subList(0, Math.min(messages.size(), NAMED_MESSAGE_LIMIT)))
                + (unnamed > 0 ? "; and " + unnamed + " more" : ""));
  }

  /**
   * Reports a collective's data as short, once for each place, until that has been looked up often.
   * The data of a non-blocking one arrives during some later call.
   */
  void reportShortData(Object call, int process, long sentBytes, long dueBytes) {
    if (shortDataSeen.get() >= SHORT_DATA_LIMIT) {
      return;
    }
    shortDataSeen.incrementAndGet();
    String place = Errors.callerIn(new Throwable());
    if (shortDataPlaces.addIfAbsent(place)) {
      engine
          .tools()
          .report(
              "on rank "
                  + engine.worldRank()
                  + ", "
                  + call
                  + (call.toString().startsWith("MPI_I")
                      ? ", noticed at " + place + ","
                      : " at " + place)
                  + " got "
                  + sentBytes
                  + " bytes from rank "
                  + process
                  + " where "
                  + dueBytes
                  + " were due, and the rest of its buffer is as it was; the ranks' counts and types must agree");
    }
  }

  /** A tag in {@link #objectBodies} that none of this rank's pending sends has. */
  public int nextObjectTag() {
    return objectTags.getAndIncrement() & Integer.MAX_VALUE;
  }

  void close() {
    closers.forEach(Runnable::run);
    engine.close();
  }

  /** What is to be closed at the end, unless it has left the list by then. */
  public List<Runnable> closers() {
    return closers;
  }

  /** This rank's name and attributes of a datatype that all ranks in the JVM share. */
  Annotations annotationsOf(DatatypeState predefined, String name) {
    return predefinedTypes.computeIfAbsent(
        predefined, _ -> new Annotations(Keyvals.Kind.DATATYPE, name));
  }

  /** Notes something that should be gone by {@code Finalize}, if a checking tool watches. */
  public void opened(Object thing, Object description) {
    if (checks != null) {
      checks.opened(thing, description);
    }
  }

  public void closed(Object thing) {
    if (checks != null) {
      checks.closed(thing);
    }
  }
}
