/** The options by which commands choose a simulated machine. */
@NullMarked
package io.jfabric.cli.machine;

import org.jspecify.annotations.NullMarked;
