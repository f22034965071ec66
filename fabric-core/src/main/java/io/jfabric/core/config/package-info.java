/** The hints, settings and limits of a fabric. */
@NullMarked
package io.jfabric.core.config;

import org.jspecify.annotations.NullMarked;
