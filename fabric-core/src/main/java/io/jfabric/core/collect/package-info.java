/** Collections that allocate nothing in the steady state. None is thread-safe. */
@NullMarked
package io.jfabric.core.collect;

import org.jspecify.annotations.NullMarked;
