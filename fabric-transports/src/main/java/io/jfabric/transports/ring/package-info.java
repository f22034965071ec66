/** A ring of frames from one writer to one reader, in memory that both can address. */
@NullMarked
package io.jfabric.transports.ring;

import org.jspecify.annotations.NullMarked;
