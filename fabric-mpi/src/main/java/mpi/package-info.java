/**
 * MPI 3.1 with the names and types of Open MPI's Java bindings.
 *
 * {@snippet :
 * MPI.Init(args);
 * double[] sum = {MPI.COMM_WORLD.getRank()};
 * MPI.COMM_WORLD.allReduce(sum, 1, MPI.DOUBLE, MPI.SUM);
 * MPI.Finalize();
 * }
 *
 * <p>A buffer is a primitive array, an NIO buffer or a {@link java.lang.foreign.MemorySegment}. It
 * is counted from its start whatever its position; {@code MPI.slice} gives an offset. A portable
 * array holds the primitive that the datatype is made of. Errors abort the job unless the handler
 * is {@link mpi.MPI#ERRORS_RETURN}, under which they are thrown as {@link mpi.MPIException}.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
