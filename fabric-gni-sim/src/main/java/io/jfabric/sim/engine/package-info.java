/**
 * Virtual time and the threads that live in it. Knows nothing of networks. One lock, the {@link
 * io.jfabric.sim.engine.Engine}'s, guards everything in a simulation.
 */
@NullMarked
package io.jfabric.sim.engine;

import org.jspecify.annotations.NullMarked;
