/** The layout of the core's frames. */
@NullMarked
package io.jfabric.core.wire;

import org.jspecify.annotations.NullMarked;
