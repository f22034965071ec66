/** Cartesian grids and graphs of ranks. */
@NullMarked
package io.jfabric.mpi.topology;

import org.jspecify.annotations.NullMarked;
