/**
 * Provider {@code tcp}: one non-blocking connection for each pair of endpoints.
 *
 * <p>The work is split between two sides. The application's threads, serialised by the core, move
 * all frames: {@code TcpNic}, {@code TcpLink}, {@code Inbound}, {@code Outbound}. One {@code
 * TcpIoThread} thread for the JVM does what must not wait for a poll: {@code ConnectionManager},
 * {@code Connector} and {@code IncomingHandshake} set connections up, {@code Connection} watches
 * them while they are silent, and {@code GracefulClose} delivers their last bytes. The two sides
 * talk through queues only.
 */
@NullMarked
package io.jfabric.transports.tcp;

import org.jspecify.annotations.NullMarked;
