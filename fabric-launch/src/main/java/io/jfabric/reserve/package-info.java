/**
 * Reservations of a host's hardware threads, so that two jobs do not spin on the same cores. They
 * are advisory, and hold across threads, processes and users.
 *
 * {@snippet :
 * Bitmask threads = Bitmask.ofSize(8);
 * threads.set(2);
 * threads.set(3);
 * List<BusySet> wanted = List.of(BusySet.of(0, threads), BusySet.full(4));
 * Reservations reservations = Reservations.ofHost();
 * reservations.reserve("solver", wanted);
 * try {
 *   solve();
 * } finally {
 *   reservations.release("solver", wanted);
 * }
 * }
 */
@NullMarked
package io.jfabric.reserve;

import org.jspecify.annotations.NullMarked;
