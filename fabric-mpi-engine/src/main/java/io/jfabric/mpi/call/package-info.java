/**
 * MPI's calls on a communicator: each checks its arguments, and starts transfers or builds a
 * schedule.
 */
@NullMarked
package io.jfabric.mpi.call;

import org.jspecify.annotations.NullMarked;
