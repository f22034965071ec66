/**
 * Tests on many ranks, which start at {@link io.jfabric.testkit.RankTest}, and the conformance
 * runner.
 */
module io.jfabric.testkit {
  requires transitive io.jfabric.api;
  requires transitive io.jfabric.gnisim;
  requires io.jfabric.launch;
  requires transitive io.jfabric.tools;
  requires java.management;
  requires org.slf4j;
  requires static org.junit.jupiter.api;

  exports io.jfabric.testkit;
  exports io.jfabric.testkit.conformance;
  exports io.jfabric.testkit.explore to
      io.jfabric.cli;
  exports io.jfabric.testkit.check to
      io.jfabric.cli;

  opens io.jfabric.testkit to
      org.junit.platform.commons;
}
