/** MPI with the API of MPJ Express (mpiJava 1.2). Start at {@link mpi.MPI}. */
module io.jfabric.mpj {
  requires static transitive org.jspecify;
  requires io.jfabric.api;
  requires io.jfabric.mpi.engine;

  exports mpi;

  provides io.jfabric.mpi.comm.Binding with
      io.jfabric.mpj.MpjBinding;
}
