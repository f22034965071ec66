/** Receives, unexpected messages, and the matching of the two. */
@NullMarked
package io.jfabric.core.match;

import org.jspecify.annotations.NullMarked;
