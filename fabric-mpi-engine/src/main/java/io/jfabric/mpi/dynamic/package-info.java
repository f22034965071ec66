/** Ports, published names and spawning. */
@NullMarked
package io.jfabric.mpi.dynamic;

import org.jspecify.annotations.NullMarked;
