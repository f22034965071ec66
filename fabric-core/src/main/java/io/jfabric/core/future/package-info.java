/** The asynchronous style: operations as futures, and the waits for those. */
@NullMarked
package io.jfabric.core.future;

import org.jspecify.annotations.NullMarked;
