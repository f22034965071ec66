/** Reads, writes and atomics, at their initiator and at their target. */
@NullMarked
package io.jfabric.core.rma;

import org.jspecify.annotations.NullMarked;
