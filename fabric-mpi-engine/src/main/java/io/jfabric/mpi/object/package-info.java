/** Messages and collectives of objects, by Java's serialization, on top of those of bytes. */
@NullMarked
package io.jfabric.mpi.object;

import org.jspecify.annotations.NullMarked;
