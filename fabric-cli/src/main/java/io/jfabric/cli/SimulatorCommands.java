package io.jfabric.cli;

import io.jfabric.cli.calibrate.CalibrateCommand;
import io.jfabric.cli.sim.SimCommand;
import java.util.List;

/** The commands that only the simulator has. */
final class SimulatorCommands {
  static final List<Class<?>> ALL = List.of(CalibrateCommand.class, SimCommand.class);

  private SimulatorCommands() {}
}
