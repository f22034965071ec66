/** What the API shares with jfabric's own modules. Nothing here is promised to applications. */
@NullMarked
package io.jfabric.internal;

import org.jspecify.annotations.NullMarked;
