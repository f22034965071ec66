/** The checks and exceptions for misuse that several parts share. */
@NullMarked
package io.jfabric.core.check;

import org.jspecify.annotations.NullMarked;
