package io.jfabric.cli;

import java.util.List;

/** The commands that describe, check and measure a provider. */
final class ProviderCommands {
  static final List<Class<?>> ALL = List.of();

  private ProviderCommands() {}
}
