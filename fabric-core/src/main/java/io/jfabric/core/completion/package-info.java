/** Where operations end: queues, counters, events and callers' own entries. */
@NullMarked
package io.jfabric.core.completion;

import org.jspecify.annotations.NullMarked;
