/**
 * Provider {@code tcp}: one non-blocking connection for each pair of endpoints.
 *
 * <p>The work is split between two sides. The application's threads, serialised by the core, move
 * all frames: {@code TcpNic}, {@code TcpLink}, {@code Inbound}, {@code Outbound}. One {@code
 * TcpIoThread} thread for the JVM does what must not wait for a poll: {@code ConnectionManager},
 * {@code Connector} and {@code IncomingHandshake} set connections up, {@code Connection} watches
 * them while they are silent, and {@code GracefulClose} delivers their last bytes. The two sides
 * talk through queues only.
 *
 * <p>Up to three peers that have sent lately are read directly, and more through a selector. One
 * that has been silent for 20 ms is left to the I/O thread, and costs a poll nothing.
 *
 * <p>Closing a socket can make the kernel drop what a slow peer has not yet taken, so a closed link
 * keeps its descriptors, with no deadline, until its peer has read to the end or is gone.
 */
@NullMarked
package io.jfabric.transports.tcp;

import org.jspecify.annotations.NullMarked;
