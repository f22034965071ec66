/** Where jfabric's own modules get their loggers. Nothing here is promised to applications. */
@NullMarked
package io.jfabric.log;

import org.jspecify.annotations.NullMarked;
