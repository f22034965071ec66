/** MPI 3.1 with the API of Open MPI's Java bindings. Start at {@link mpi.MPI}. */
module io.jfabric.mpi {
  requires static transitive org.jspecify;
  requires io.jfabric.api;
  requires io.jfabric.mpi.engine;
  requires org.slf4j;

  exports mpi;

  provides io.jfabric.mpi.comm.Binding with
      io.jfabric.mpi.openmpi.OpenMpiBinding;
}
