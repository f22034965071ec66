/** Gives each rank its own copy of a program's classes, as a process of its own would have. */
@NullMarked
package io.jfabric.launch.load;

import org.jspecify.annotations.NullMarked;
