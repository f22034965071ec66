package io.jfabric.cli;

import io.jfabric.cli.perf.PerfCommand;
import io.jfabric.cli.perf.PingPongCommand;
import io.jfabric.cli.provider.ConformCommand;
import io.jfabric.cli.provider.InfoCommand;
import io.jfabric.cli.soak.SoakCommand;
import java.util.List;

/** The commands that describe, check and measure a provider. */
final class ProviderCommands {
  static final List<Class<?>> ALL =
      List.of(
          InfoCommand.class,
          PingPongCommand.class,
          PerfCommand.class,
          ConformCommand.class,
          SoakCommand.class);

  private ProviderCommands() {}
}
