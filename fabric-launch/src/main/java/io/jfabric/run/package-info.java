/**
 * Starts a job from Java, as {@code fabric run} does.
 *
 * {@snippet :
 * JobResult result = Launcher.of(Solver.class, 4).arguments("mesh.dat").run();
 * if (!result.succeeded()) {
 *   throw new IllegalStateException(result.cause().orElseThrow());
 * }
 * }
 */
@NullMarked
package io.jfabric.run;

import org.jspecify.annotations.NullMarked;
