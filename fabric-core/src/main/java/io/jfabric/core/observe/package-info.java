/** The seams for checking tools: an observer and a policy. They cost nothing when unused. */
@NullMarked
package io.jfabric.core.observe;

import org.jspecify.annotations.NullMarked;
