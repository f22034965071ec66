/** What happens to bytes: copies, atomic updates, and the checks on a remote access. */
@NullMarked
package io.jfabric.core.memory;

import org.jspecify.annotations.NullMarked;
