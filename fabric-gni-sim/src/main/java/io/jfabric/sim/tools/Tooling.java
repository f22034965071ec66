package io.jfabric.sim.tools;

import io.jfabric.Address;
import io.jfabric.sim.Simulation;
import io.jfabric.sim.nic.Addresses;
import io.jfabric.sim.observe.CallingRank;
import io.jfabric.sim.observe.Instruments;
import io.jfabric.sim.observe.Interference;
import io.jfabric.sim.run.RankControls;
import io.jfabric.sim.run.SimulationBuilder;
import java.time.Duration;
import java.util.Optional;

/** Attaches a tool to the simulations that a builder makes, and acts for the calling rank. */
public final class Tooling {
  private final SimulationBuilder builder;

  private Tooling(SimulationBuilder builder) {
    this.builder = builder;
  }

  public static Tooling of(Simulation.Builder builder) {
    return new Tooling((SimulationBuilder) builder);
  }

  public Tooling instruments(Instruments instruments) {
    builder.instruments = instruments;
    return this;
  }

  /** Takes the place of {@link Simulation.Builder#recoverableFaults}. */
  public Tooling interference(Interference interference) {
    builder.interference = interference;
    return this;
  }

  /** The empty polls, of all ranks together, that count as endless; a million by default. */
  public Tooling pollLimit(long polls) {
    builder.pollLimit = polls;
    return this;
  }

  /** The real time for which a thread may be blocked outside the library; 10 s by default. */
  public Tooling patience(Duration realTime) {
    builder.patience = realTime;
    return this;
  }

  public static Optional<CallingRank> callingRank() {
    return RankControls.find();
  }

  /** The calling thread's polls may end by the real clock, so they are not endless yet. */
  public static void noteRealClockRead() {
    RankControls.noteRealClockRead();
  }

  /** The rank whose endpoint has the address. */
  public static int rankOf(Address address) {
    return Addresses.rankOf(address);
  }
}
