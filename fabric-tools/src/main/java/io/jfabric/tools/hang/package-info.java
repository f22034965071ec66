/** Says what the ranks of a stalled run wait for, and whether they will do so for ever. */
@NullMarked
package io.jfabric.tools.hang;

import org.jspecify.annotations.NullMarked;
