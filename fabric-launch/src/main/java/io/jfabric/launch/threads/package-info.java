/** Ranks as threads of one JVM, each with its own static fields, output and exit. */
@NullMarked
package io.jfabric.launch.threads;

import org.jspecify.annotations.NullMarked;
