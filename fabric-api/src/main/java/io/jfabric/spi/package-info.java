/**
 * The services by which the API finds providers and launchers. To write a provider, extend {@code
 * io.jfabric.core.spi.TransportProvider}, which brings the semantics with it.
 */
@NullMarked
package io.jfabric.spi;

import org.jspecify.annotations.NullMarked;
