/**
 * Provider {@code local}: the endpoints of one JVM. Frames go through a ring for each direction of
 * a link. Long messages and remote accesses are offloaded: the thread that starts one copies
 * straight between the two buffers. A message's sender helps with that if it polls.
 */
@NullMarked
package io.jfabric.transports.local;

import org.jspecify.annotations.NullMarked;
