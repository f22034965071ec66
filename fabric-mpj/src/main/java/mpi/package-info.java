/**
 * MPI with the names and types of MPJ Express 0.44, which follow mpiJava 1.2.
 *
 * {@snippet :
 * MPI.Init(args);
 * int[] sum = {0};
 * MPI.COMM_WORLD.Allreduce(new int[] {MPI.COMM_WORLD.Rank()}, 0, sum, 0, 1, MPI.INT, MPI.SUM);
 * MPI.Finalize();
 * }
 *
 * <p>A buffer is an array and an offset into it. Offsets and extents count its elements, and so do
 * the strides and displacements that count bytes in C. With {@link mpi.MPI#OBJECT} it is an array
 * of serializable objects, such as the rows of a matrix. Errors are thrown as the unchecked {@link
 * mpi.MPIException}.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
