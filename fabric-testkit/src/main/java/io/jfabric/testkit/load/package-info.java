/** Gives each rank its own copy of a program's classes, as a process of its own would have. */
@NullMarked
package io.jfabric.testkit.load;

import org.jspecify.annotations.NullMarked;
