/**
 * A launched rank's job and life cycle, whichever protocol its launcher speaks.
 *
 * <p>Shutdown hooks run side by side, so a JVM cannot know whether one will still call {@code
 * MPI.Finalize}. A rank therefore tells its parent what it owes, and the parent judges the exit:
 * our launcher, or the {@code fabric} script where it has moved PMI-1's descriptor. With no such
 * parent, the rank finalizes with its launcher once it is exiting and owes nothing. Hydra and Slurm
 * ignore an exit code after that, so only there does the rank read its own from the JDK's log of
 * {@code Runtime.exit}.
 */
@NullMarked
package io.jfabric.launch.rank;

import org.jspecify.annotations.NullMarked;
