/** Finds misuse in the operations of a run, simulated or real. */
@NullMarked
package io.jfabric.tools.misuse;

import org.jspecify.annotations.NullMarked;
