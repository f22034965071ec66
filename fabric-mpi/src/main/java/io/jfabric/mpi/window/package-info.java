/** The memory of windows, and accesses to it by the fabric's reads, writes and atomics. */
@NullMarked
package io.jfabric.mpi.window;

import org.jspecify.annotations.NullMarked;
