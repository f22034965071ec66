/** A domain's lock, its passes of progress, and its blocked threads. */
@NullMarked
package io.jfabric.core.progress;

import org.jspecify.annotations.NullMarked;
