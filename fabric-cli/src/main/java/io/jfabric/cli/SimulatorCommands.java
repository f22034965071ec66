package io.jfabric.cli;

import java.util.List;

/** The commands that only the simulator has. */
final class SimulatorCommands {
  static final List<Class<?>> ALL = List.of();

  private SimulatorCommands() {}
}
