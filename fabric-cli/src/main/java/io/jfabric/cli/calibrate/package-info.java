/** {@code fabric calibrate}: the simulator against published measurements of real machines. */
@NullMarked
package io.jfabric.cli.calibrate;

import org.jspecify.annotations.NullMarked;
