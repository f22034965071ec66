/** Puts the engine, the network and the NICs together as a simulation with ranks and a job. */
@NullMarked
package io.jfabric.sim.run;

import org.jspecify.annotations.NullMarked;
