/** Explains runs, simulated and real: hangs, misuse and time. Programs never call it. */
module io.jfabric.tools {
  requires transitive io.jfabric.core;
  requires jdk.management;
  requires org.slf4j;

  exports io.jfabric.tools.hang to
      io.jfabric.testkit;
  exports io.jfabric.tools.live to
      io.jfabric.cli;
  exports io.jfabric.tools.profile to
      io.jfabric.testkit,
      io.jfabric.cli;
  exports io.jfabric.tools.misuse to
      io.jfabric.testkit,
      io.jfabric.cli;
  exports io.jfabric.tools.picture to
      io.jfabric.testkit,
      io.jfabric.cli;
  exports io.jfabric.tools.watch to
      io.jfabric.testkit,
      io.jfabric.cli;

  provides io.jfabric.internal.live.ToolsProvider with
      io.jfabric.tools.live.MonitorProvider;
}
