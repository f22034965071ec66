/** The commands that start a user's program on real hosts. */
@NullMarked
package io.jfabric.cli.launch;

import org.jspecify.annotations.NullMarked;
