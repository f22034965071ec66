/** The receiver's side of flow control, which bounds its unexpected messages. */
@NullMarked
package io.jfabric.core.flow;

import org.jspecify.annotations.NullMarked;
