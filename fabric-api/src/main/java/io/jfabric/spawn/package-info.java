/** Where MPI meets whatever can start a further job: a launcher, or a simulation. */
@NullMarked
package io.jfabric.spawn;

import org.jspecify.annotations.NullMarked;
