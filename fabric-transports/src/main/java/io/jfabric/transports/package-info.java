/** What the providers for real hosts share. */
@NullMarked
package io.jfabric.transports;

import org.jspecify.annotations.NullMarked;
