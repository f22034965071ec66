/** What an application sees of jfabric. Start at {@link io.jfabric.Fabric}. */
module io.jfabric.api {
  requires static transitive org.jspecify;

  exports io.jfabric;
  exports io.jfabric.spi;
  exports io.jfabric.internal to
      io.jfabric.core,
      io.jfabric.gnisim,
      io.jfabric.transports,
      io.jfabric.launch,
      io.jfabric.testkit,
      io.jfabric.cli;

  uses io.jfabric.spi.FabricProvider;
  uses io.jfabric.spi.JobProvider;
}
