/** Where the bytes of a buffer are, how they are packed, and how they are reduced. */
@NullMarked
package io.jfabric.mpi.data;

import org.jspecify.annotations.NullMarked;
