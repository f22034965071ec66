/** The sender's side of the eager and rendezvous protocols. */
@NullMarked
package io.jfabric.core.send;

import org.jspecify.annotations.NullMarked;
