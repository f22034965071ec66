/** Long payloads, which cross a link in pieces or are moved by the provider. */
@NullMarked
package io.jfabric.core.stream;

import org.jspecify.annotations.NullMarked;
