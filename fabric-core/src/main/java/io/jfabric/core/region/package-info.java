/** Registered and allocated memory. */
@NullMarked
package io.jfabric.core.region;

import org.jspecify.annotations.NullMarked;
