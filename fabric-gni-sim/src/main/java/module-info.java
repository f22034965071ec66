/**
 * Provider gni-sim: Gemini and Aries in virtual time. Start at {@link io.jfabric.sim.Simulation}.
 */
module io.jfabric.gnisim {
  requires transitive io.jfabric.api;
  requires transitive io.jfabric.core;
  requires jdk.management;
  requires org.slf4j;

  exports io.jfabric.sim;
  exports io.jfabric.sim.observe to
      io.jfabric.testkit,
      io.jfabric.cli;
  exports io.jfabric.sim.tools to
      io.jfabric.testkit,
      io.jfabric.cli;

  provides io.jfabric.FabricProvider with
      io.jfabric.sim.run.GniSimProvider;
  provides io.jfabric.JobProvider with
      io.jfabric.sim.run.CurrentRank;
}
