/** This host's cores: choosing, reserving and pinning. */
@NullMarked
package io.jfabric.launch.cores;

import org.jspecify.annotations.NullMarked;
