/** Runs a program on the simulator under chosen schedules, and explains what goes wrong. */
@NullMarked
package io.jfabric.testkit.check;

import org.jspecify.annotations.NullMarked;
