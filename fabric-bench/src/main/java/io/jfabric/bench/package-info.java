/**
 * What each operation costs the processor and the heap. One thread plays both sides, so the times
 * hold no waiting and no traffic between cores; {@code fabric perf} measures those.
 */
@NullMarked
package io.jfabric.bench;

import org.jspecify.annotations.NullMarked;
