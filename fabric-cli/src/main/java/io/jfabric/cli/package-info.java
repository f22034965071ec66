/** The {@code fabric} command. */
@NullMarked
package io.jfabric.cli;

import org.jspecify.annotations.NullMarked;
