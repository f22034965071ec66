/** The {@code fabric} command. It exports nothing. */
module io.jfabric.cli {
  requires ch.qos.logback.classic;
  requires ch.qos.logback.core;
  requires info.picocli;
  requires io.jfabric.api;
  requires io.jfabric.gnisim;
  requires io.jfabric.launch;
  requires io.jfabric.mpi;
  requires io.jfabric.testkit;
  requires io.jfabric.tools;
  requires jdk.management;
  requires org.slf4j;

  opens io.jfabric.cli to
      info.picocli;
  opens io.jfabric.cli.calibrate to
      info.picocli;
  opens io.jfabric.cli.launch to
      info.picocli;
  opens io.jfabric.cli.machine to
      info.picocli;
  opens io.jfabric.cli.perf to
      info.picocli;
  opens io.jfabric.cli.provider to
      info.picocli;
  opens io.jfabric.cli.sim to
      info.picocli;
  opens io.jfabric.cli.soak to
      info.picocli;

  provides ch.qos.logback.classic.spi.Configurator with
      io.jfabric.cli.StandardErrorLogging;
}
