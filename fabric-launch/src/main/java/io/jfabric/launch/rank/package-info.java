/** A launched rank's job and life cycle, whichever protocol its launcher speaks. */
@NullMarked
package io.jfabric.launch.rank;

import org.jspecify.annotations.NullMarked;
