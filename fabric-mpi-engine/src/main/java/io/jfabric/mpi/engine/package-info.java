/** One rank's endpoint, its progress loop, and the messages that pass through it. */
@NullMarked
package io.jfabric.mpi.engine;

import org.jspecify.annotations.NullMarked;
