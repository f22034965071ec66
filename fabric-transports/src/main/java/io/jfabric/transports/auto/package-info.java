/**
 * Provider {@code auto}: {@code shm} to neighbours, which are the peers on this host, and {@code
 * tcp} to the rest. The core sees one NIC with one link to each peer, and so matches in one order.
 */
@NullMarked
package io.jfabric.transports.auto;

import org.jspecify.annotations.NullMarked;
