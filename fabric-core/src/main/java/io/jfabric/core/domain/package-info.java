/** The life cycle that all objects of a domain share. */
@NullMarked
package io.jfabric.core.domain;

import org.jspecify.annotations.NullMarked;
