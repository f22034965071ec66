/**
 * {@code fabric soak}: seeded random traffic through the public API, checked against a model.
 *
 * <p>A seed is a {@code Trial}: a {@code Setup}, then rounds. In a round every {@code Station}
 * plans its transmits, all post and poll until everything has ended, and then the model judges what
 * each saw. The stations share one JVM, so the model learns nothing through the fabric.
 *
 * <p>A seed picks tight settings, and each round a mix of all kinds of sends, receives and remote
 * accesses, sizes and memory. The simulator adds delays and retries, and mostly a last round with a
 * kill, a partition or an abort, in which only operations on the victim's links may fail. Chains of
 * ordered and fenced accesses follow, and last a flood of unexpected messages.
 *
 * <p>The model checks that each operation ends exactly once, that matching keeps its order and
 * passes over no lost message, that completion levels and fences hold, that no byte outside a
 * buffer changes, that memory stays under its cap, and that nothing stalls.
 *
 * <p>The cap on rendezvous requests, connected and datagram endpoints, shared receive queues and
 * floating-point atomics are left to the contract tests.
 */
@NullMarked
package io.jfabric.cli.soak;

import org.jspecify.annotations.NullMarked;
