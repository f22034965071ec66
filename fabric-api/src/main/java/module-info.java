/** What an application sees of jfabric. Start at {@link io.jfabric.Fabric}. */
module io.jfabric.api {
  requires static transitive org.jspecify;
  requires org.slf4j;

  exports io.jfabric;
  exports io.jfabric.choice to
      io.jfabric.mpi,
      io.jfabric.mpi.engine,
      io.jfabric.testkit;
  exports io.jfabric.cost to
      io.jfabric.gnisim,
      io.jfabric.mpi.engine;
  exports io.jfabric.spawn to
      io.jfabric.gnisim,
      io.jfabric.launch,
      io.jfabric.mpi,
      io.jfabric.mpi.engine,
      io.jfabric.testkit,
      io.jfabric.tools;
  exports io.jfabric.internal.os to
      io.jfabric.transports,
      io.jfabric.cli;
  exports io.jfabric.internal.live to
      io.jfabric.core,
      io.jfabric.transports,
      io.jfabric.launch,
      io.jfabric.tools;
  exports io.jfabric.internal to
      io.jfabric.core,
      io.jfabric.gnisim,
      io.jfabric.transports,
      io.jfabric.launch,
      io.jfabric.tools,
      io.jfabric.testkit,
      io.jfabric.cli;
  exports io.jfabric.log to
      io.jfabric.core,
      io.jfabric.gnisim,
      io.jfabric.transports,
      io.jfabric.launch,
      io.jfabric.mpi,
      io.jfabric.mpi.engine,
      io.jfabric.tools,
      io.jfabric.testkit;

  uses org.slf4j.spi.SLF4JServiceProvider;
  uses io.jfabric.FabricProvider;
  uses io.jfabric.JobProvider;
  uses io.jfabric.internal.live.ToolsProvider;
}
