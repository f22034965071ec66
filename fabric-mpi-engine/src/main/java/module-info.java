/** The engine beneath the MPI APIs. Programs use those, and never this. */
module io.jfabric.mpi.engine {
  requires static transitive org.jspecify;
  requires transitive io.jfabric.api;
  requires org.slf4j;

  exports io.jfabric.mpi.call to
      io.jfabric.mpi,
      io.jfabric.mpj;
  exports io.jfabric.mpi.collective to
      io.jfabric.mpi,
      io.jfabric.mpj;
  exports io.jfabric.mpi.comm to
      io.jfabric.mpi,
      io.jfabric.mpj;
  exports io.jfabric.mpi.data to
      io.jfabric.mpi,
      io.jfabric.mpj;
  exports io.jfabric.mpi.dynamic to
      io.jfabric.mpi;
  exports io.jfabric.mpi.engine to
      io.jfabric.mpi,
      io.jfabric.mpj;
  exports io.jfabric.mpi.object to
      io.jfabric.mpi,
      io.jfabric.mpj;
  exports io.jfabric.mpi.topology to
      io.jfabric.mpi,
      io.jfabric.mpj;

  uses io.jfabric.mpi.comm.Binding;
  uses io.jfabric.spawn.Spawner;
}
