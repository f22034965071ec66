/** The providers for real hosts. */
module io.jfabric.transports {
  requires io.jfabric.core;
  requires jdk.net;
  requires org.slf4j;

  provides io.jfabric.FabricProvider with
      io.jfabric.transports.auto.AutoProvider,
      io.jfabric.transports.local.LocalProvider,
      io.jfabric.transports.shm.ShmProvider,
      io.jfabric.transports.tcp.TcpProvider;
}
