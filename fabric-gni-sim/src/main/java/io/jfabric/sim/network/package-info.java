/** Topologies, routes and contention. Knows nodes and bytes, and nothing of ranks or events. */
@NullMarked
package io.jfabric.sim.network;

import org.jspecify.annotations.NullMarked;
