/**
 * The collective algorithms. Each is written once, on packed bytes, as steps added to a {@link
 * io.jfabric.mpi.collective.Schedule}; a blocking call runs the same schedule and waits for it.
 */
@NullMarked
package io.jfabric.mpi.collective;

import org.jspecify.annotations.NullMarked;
