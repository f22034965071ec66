/** Lets a library above the API take its software's time in a simulation. */
@NullMarked
package io.jfabric.cost;

import org.jspecify.annotations.NullMarked;
