/** Slots, deferral and completion for sends and remote accesses. */
@NullMarked
package io.jfabric.core.transmit;

import org.jspecify.annotations.NullMarked;
