/** Connects the engine to the package {@code mpi} of MPJ Express. */
@NullMarked
package io.jfabric.mpj;

import org.jspecify.annotations.NullMarked;
