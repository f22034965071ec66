/** The simulator's controls for checking tools. Users do not need them. */
@NullMarked
package io.jfabric.sim.tools;

import org.jspecify.annotations.NullMarked;
