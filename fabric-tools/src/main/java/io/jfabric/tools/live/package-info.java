/**
 * The tools on real ranks. Each rank has a monitor. The lowest rank that answers is the
 * coordinator: it asks the others, and prints and writes for the whole job.
 */
@NullMarked
package io.jfabric.tools.live;

import org.jspecify.annotations.NullMarked;
