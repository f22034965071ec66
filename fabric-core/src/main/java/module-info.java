/** The semantics of libfabric, written once, and the SPI by which providers move their bytes. */
module io.jfabric.core {
  requires transitive io.jfabric.api;
  requires jdk.jfr;
  requires org.slf4j;

  exports io.jfabric.core.provider;
  exports io.jfabric.core.spi;
  exports io.jfabric.core.observe to
      io.jfabric.gnisim,
      io.jfabric.tools,
      io.jfabric.testkit,
      io.jfabric.cli;
}
