/**
 * Where a provider starts: the service that puts the core's semantics on top of what it implements
 * of {@link io.jfabric.core.spi}.
 */
@NullMarked
package io.jfabric.core.provider;

import org.jspecify.annotations.NullMarked;
