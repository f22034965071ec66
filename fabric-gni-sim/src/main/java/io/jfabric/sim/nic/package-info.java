/**
 * The NIC and the provider's software on it, as the core's SPI sees them. A {@link
 * io.jfabric.sim.nic.Host} is a rank's process, a {@code Node} the hardware that hosts share, and a
 * {@code Transfer} anything that crosses the {@code Wire}.
 */
@NullMarked
package io.jfabric.sim.nic;

import org.jspecify.annotations.NullMarked;
