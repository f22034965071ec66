/**
 * The commands {@code perf} and {@code pingpong}. A command makes a {@link
 * io.jfabric.cli.perf.Plan} and starts ranks; each rank joins a {@link io.jfabric.cli.perf.Team},
 * whose {@link io.jfabric.cli.perf.Workload}s a {@link io.jfabric.cli.perf.Stopwatch} times. All of
 * it uses the public API alone.
 */
@NullMarked
package io.jfabric.cli.perf;

import org.jspecify.annotations.NullMarked;
