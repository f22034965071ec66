/** Finds out which launcher started this process, and joins its job. */
@NullMarked
package io.jfabric.launch.join;

import org.jspecify.annotations.NullMarked;
