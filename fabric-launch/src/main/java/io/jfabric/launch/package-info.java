/** Starts a program as the ranks of a job. */
@NullMarked
package io.jfabric.launch;

import org.jspecify.annotations.NullMarked;
