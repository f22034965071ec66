/** The limits of the operating system, for the modules of jfabric alone. */
@NullMarked
package io.jfabric.internal.os;

import org.jspecify.annotations.NullMarked;
