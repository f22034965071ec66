/** Follows every operation, message and wait of a run, for the checks and pictures. */
@NullMarked
package io.jfabric.tools.watch;

import org.jspecify.annotations.NullMarked;
