package io.jfabric.sim.run;

import static java.util.Objects.requireNonNull;

import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.Scheduler;
import io.jfabric.sim.Fault;
import io.jfabric.sim.LinkStatistics;
import io.jfabric.sim.Machine;
import io.jfabric.sim.NicStatistics;
import io.jfabric.sim.Simulation;
import io.jfabric.sim.engine.Engine;
import io.jfabric.sim.engine.Lifecycle;
import io.jfabric.sim.engine.Noise;
import io.jfabric.sim.engine.Picos;
import io.jfabric.sim.engine.RankProcess;
import io.jfabric.sim.engine.Threads;
import io.jfabric.sim.engine.Timekeeping;
import io.jfabric.sim.machine.Parameter;
import io.jfabric.sim.network.Network;
import io.jfabric.sim.nic.Hardware;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Simulation}. */
final class World implements Simulation {
  final Engine engine;
  final Threads threads;
  final Lifecycle lifecycle;
  final Placement placement;
  final Network network;
  final Hardware hardware;
  final long mpiCallPicos;
  private final FaultInjector faults;
  private final long seed;
  private final Duration patience;
  private final Timekeeping timekeeping;
  private final Map<Integer, Life> lives = new LinkedHashMap<>();
  private @Nullable Run run;
  private boolean closed;
  private int guests;

  World(SimulationBuilder builder) {
    placement = builder.placement();
    seed = builder.seed;
    patience = builder.patience;
    timekeeping = builder.timekeeping;
    mpiCallPicos = placement.machine.picos(Parameter.CPU_MPI_NS);
    engine = new Engine(seed, builder.instruments);
    threads =
        new Threads(
            engine,
            timekeeping,
            placement.machine.picos(Parameter.CPU_POLL_NS),
            builder.pollLimit,
            noise(),
            () -> CurrentRank.processIn(this),
            stall -> requireNonNull(run).stalled(stall));
    lifecycle = new Lifecycle(threads);
    network = new Network(placement.machine, engine.splitRandom());
    hardware =
        new Hardware(
            builder.name,
            placement.machine,
            engine,
            threads,
            network,
            builder.chosenInterference());
    faults = new FaultInjector(this);
    faults.schedule(builder.script, builder.isDrawn);
  }

  private @Nullable Noise noise() {
    long meanPicos = placement.machine.picos(Parameter.NOISE_NS);
    return meanPicos == 0
        ? null
        : new Noise(seed, meanPicos, placement.machine.picos(Parameter.NOISE_INTERVAL_NS));
  }

  @Override
  public void run(RankMain main) throws InterruptedException {
    requireNonNull(main, "main");
    engine.lock().lock();
    try {
      checkOpen();
      if (run != null) {
        throw new IllegalStateException("a simulation runs once: build another");
      }
      run = new Run(this, main);
      run.execute(patience);
    } finally {
      engine.lock().unlock();
    }
  }

  @Override
  public <T> List<@Nullable T> call(RankFunction<T> function) throws InterruptedException {
    requireNonNull(function, "function");
    List<@Nullable T> results = new ArrayList<>(Collections.<@Nullable T>nCopies(ranks(), null));
    run(job -> results.set(job.rank(), function.call(job)));
    return Collections.unmodifiableList(results);
  }

  @Override
  public Fabric openFabric(int rank, Hints hints) {
    requireNonNull(hints, "hints");
    Life life =
        read(
            () -> {
              checkOpen();
              return life(rank);
            });
    return GniSimProvider.fabric(hints, () -> openDevice(life, false));
  }

  @Override
  public boolean step() {
    return read(
        () -> {
          checkNotRunning();
          return engine.fireNext(Picos.NEVER);
        });
  }

  @Override
  public void runUntilIdle() {
    while (read(engine::hasTraffic) && step()) {}
  }

  @Override
  public void runFor(Duration time) {
    long picos = Picos.of(time);
    change(
        () -> {
          checkNotRunning();
          engine.advanceTo(Picos.plus(engine.nowPicos(), picos));
        });
  }

  @Override
  public Duration now() {
    long picos = read(() -> threads.hasTurn() ? threads.nowPicos() : engine.nowPicos());
    return Duration.ofNanos(Picos.toNanos(picos));
  }

  @Override
  public void compute(Duration time) {
    CurrentRank.required("compute").charge(time);
  }

  @Override
  public void inject(Fault fault) {
    faults.inject(requireNonNull(fault, "fault"));
  }

  @Override
  public long digest() {
    return read(engine::digest);
  }

  @Override
  public long events() {
    return read(engine::firedEvents);
  }

  @Override
  public long seed() {
    return seed;
  }

  @Override
  public int ranks() {
    return placement.ranks;
  }

  @Override
  public Machine machine() {
    return placement.machine;
  }

  @Override
  public int nodeOf(int rank) {
    return placement.nodeOf(rank);
  }

  @Override
  public int restarts(int rank) {
    return read(() -> life(rank).restarts());
  }

  @Override
  public NicStatistics nicStatistics(int rank) {
    return read(() -> hardware.statistics(nodeOf(rank)));
  }

  @Override
  public List<LinkStatistics> linkStatistics() {
    return read(network::statistics);
  }

  @Override
  public void close() {
    change(
        () -> {
          checkNotRunning();
          if (!closed) {
            closed = true;
            lives.values().forEach(life -> life.host().kill());
          }
        });
  }

  /** The run that is under way. */
  @Nullable Run running() {
    return run == null || run.isOver() ? null : run;
  }

  /** A rank's present life, which begins when it is first needed. */
  Life life(int rank) {
    return lives.computeIfAbsent(rank, _ -> boot(rank, nodeOf(rank), 0));
  }

  Life spawnedLife(int rank, int node) {
    Life life = boot(rank, node, 0);
    lives.put(rank, life);
    return life;
  }

  Life nextLife(int rank) {
    Life next = boot(rank, nodeOf(rank), life(rank).restarts() + 1);
    lives.put(rank, next);
    return next;
  }

  Device openDevice(Life life, boolean endsWithMain) {
    SimJob job = CurrentRank.job();
    if (job != null && job.world == this) {
      return life.host().openDevice(endsWithMain, false, job::startDaemon);
    }
    boolean warnsOfStalls = timekeeping != Timekeeping.ONE_THREAD;
    return life.host().openDevice(false, warnsOfStalls, Scheduler.system()::startDaemon);
  }

  /** A device of a rank that belongs to no job, on the next node. */
  Device openGuestDevice() {
    return openDevice(read(this::bootGuest), false);
  }

  /** Changes the simulation from any thread, without taking part in it. */
  void change(Runnable action) {
    engine.lock().lock();
    try {
      action.run();
    } finally {
      threads.leave();
    }
  }

  <T extends @Nullable Object> T read(Supplier<T> question) {
    engine.lock().lock();
    try {
      return question.get();
    } finally {
      engine.lock().unlock();
    }
  }

  private Life bootGuest() {
    guests = (guests + 1) % 1_000_000_000;
    return boot(guests, guests % placement.machine.maxNodes(), 0);
  }

  private Life boot(int rank, int node, int restarts) {
    RankProcess process = new RankProcess(rank);
    return new Life(process, hardware.boot(process, node, restarts), restarts);
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the simulation is closed: build another");
    }
  }

  private void checkNotRunning() {
    if (running() != null) {
      throw new IllegalStateException(
          "a simulation cannot be stepped or closed while it runs: use Job.sleep or Job.abort");
    }
  }
}
