/** Descriptions of machines: their parameters, the presets and the file format. */
@NullMarked
package io.jfabric.sim.machine;

import org.jspecify.annotations.NullMarked;
