/** Joins a real rank's domains, its job and its tools, none of which knows the others. */
@NullMarked
package io.jfabric.internal.live;

import org.jspecify.annotations.NullMarked;
