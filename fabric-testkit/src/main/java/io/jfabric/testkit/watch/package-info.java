/** Follows every operation, message and wait of a simulated run, for the checks and pictures. */
@NullMarked
package io.jfabric.testkit.watch;

import org.jspecify.annotations.NullMarked;
