/**
 * What a provider implements. A provider moves frames and never looks inside one.
 *
 * <pre>
 * TransportProvider  the service                   one per JVM
 *   Device           memory, time and sleep        one per domain
 *     Nic            an address, and poll()        one per endpoint or listener
 *       Link         ordered frames, both ways     one per peer
 * </pre>
 *
 * <p><b>Threads.</b> The core serialises all calls on a device and its NICs and links, but for
 * {@link io.jfabric.core.spi.Device#sleep}, {@link io.jfabric.core.spi.Device#wake} and the {@link
 * io.jfabric.core.spi.Scheduler}. Nothing else may block for a peer, and no call may fail or close
 * anything because its thread is interrupted. A provider calls the core only from within {@link
 * io.jfabric.core.spi.Nic#poll}; the core may call any NIC or link of the device from such a
 * callback, except to poll or to close a NIC.
 *
 * <p><b>Closed arenas.</b> Touching an application's segment throws {@link IllegalStateException}
 * if its arena has been closed. A provider lets that through to the core and leaves the link whole.
 */
@NullMarked
package io.jfabric.core.spi;

import org.jspecify.annotations.NullMarked;
