/** The semantics of libfabric over the SPI. Not exported. */
@NullMarked
package io.jfabric.core;

import org.jspecify.annotations.NullMarked;
