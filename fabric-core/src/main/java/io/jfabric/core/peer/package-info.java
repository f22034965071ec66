/** Peers, and the one object that owns the state of the link to each. */
@NullMarked
package io.jfabric.core.peer;

import org.jspecify.annotations.NullMarked;
