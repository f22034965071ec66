/** PMI-1, the line protocol by which Slurm, Hydra and our own launcher join ranks into a job. */
@NullMarked
package io.jfabric.launch.pmi;

import org.jspecify.annotations.NullMarked;
