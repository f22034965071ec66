/** The connection manager's state machine, apart from links and clocks. */
@NullMarked
package io.jfabric.core.connect;

import org.jspecify.annotations.NullMarked;
