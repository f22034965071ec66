/** Explains runs, simulated and real: hangs, misuse and time. Programs never call it. */
module io.jfabric.tools {
  requires transitive io.jfabric.core;
  requires org.slf4j;

  exports io.jfabric.tools.misuse to
      io.jfabric.testkit,
      io.jfabric.cli;
  exports io.jfabric.tools.picture to
      io.jfabric.testkit,
      io.jfabric.cli;
  exports io.jfabric.tools.watch to
      io.jfabric.testkit,
      io.jfabric.cli;
}
