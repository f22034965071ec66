package io.jfabric.sim.run;

import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.core.provider.TransportProvider;
import io.jfabric.core.spi.Device;
import io.jfabric.sim.Machine;
import io.jfabric.sim.engine.Timekeeping;
import io.jfabric.sim.nic.Addresses;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * The provider {@code gni-sim}. A rank gets its own NIC. Any other caller gets a node of a machine
 * that the JVM's fabrics share, which runs by itself and keeps real time.
 */
public final class GniSimProvider extends TransportProvider {
  private static final String DESCRIPTION =
      "a simulated Cray Gemini or Aries network, in virtual time";

  public GniSimProvider() {
    super(Addresses.PROVIDER, DESCRIPTION);
  }

  @Override
  public boolean runsCurrentThread() {
    return CurrentRank.job() != null;
  }

  @Override
  protected Supplier<Device> devices(Hints hints) {
    SimJob job = CurrentRank.job();
    return job == null ? super.devices(hints) : job::openDevice;
  }

  @Override
  public Device openDevice(Hints hints) {
    return PrivateMachine.WORLD.openGuestDevice();
  }

  /** A fabric whose domains are one rank's, whichever thread opens them. */
  static Fabric fabric(Hints hints, Supplier<Device> devices) {
    return new TransportProvider(Addresses.PROVIDER, DESCRIPTION) {
      @Override
      public Device openDevice(Hints same) {
        return devices.get();
      }
    }.open(hints);
  }

  private static final class PrivateMachine {
    static final World WORLD = build();

    /** The name keeps an address from another process from reaching a stranger in this one. */
    private static World build() {
      SimulationBuilder builder =
          new SimulationBuilder(_ -> false).machine(Machine.named("edison"));
      builder.seed(new SplittableRandom().nextLong());
      builder.name = "jvm" + Long.toHexString(builder.seed);
      builder.timekeeping = Timekeeping.REAL;
      return new World(builder);
    }
  }
}
