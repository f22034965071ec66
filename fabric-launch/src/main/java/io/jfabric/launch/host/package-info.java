/** The launcher's work on one host: starting, watching and ending the processes of ranks. */
@NullMarked
package io.jfabric.launch.host;

import org.jspecify.annotations.NullMarked;
