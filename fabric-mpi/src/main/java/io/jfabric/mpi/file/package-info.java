/** Parallel files: views, file pointers, and independent and two-phase collective access. */
@NullMarked
package io.jfabric.mpi.file;

import org.jspecify.annotations.NullMarked;
