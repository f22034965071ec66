/** The command {@code sim}. */
@NullMarked
package io.jfabric.cli.sim;

import org.jspecify.annotations.NullMarked;
