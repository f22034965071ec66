/** What a checking tool implements to watch and steer a simulation. */
@NullMarked
package io.jfabric.sim.observe;

import org.jspecify.annotations.NullMarked;
