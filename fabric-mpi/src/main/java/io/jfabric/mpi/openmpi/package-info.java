/** Connects the engine to the package {@code mpi} of Open MPI's bindings. */
@NullMarked
package io.jfabric.mpi.openmpi;

import org.jspecify.annotations.NullMarked;
