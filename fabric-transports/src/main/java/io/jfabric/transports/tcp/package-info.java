/**
 * Provider {@code tcp}: one non-blocking connection for each pair of endpoints.
 *
 * <p>The work is split between two sides. The application's threads, serialised by the core, move
 * all frames: {@code TcpNic}, {@code TcpLink}, {@code Inbound}, {@code Outbound}. One {@code
 * Attendant} thread for the JVM does what must not wait for a poll: {@code Switchboard}, {@code
 * Dial} and {@code Caller} set connections up, {@code Line} watches them while they are silent, and
 * {@code Farewell} sees their last bytes off. The two sides talk through queues only.
 */
@NullMarked
package io.jfabric.transports.tcp;

import org.jspecify.annotations.NullMarked;
