/** PMI-1: the client for Hydra, Slurm and our own launcher, and that launcher's server. */
@NullMarked
package io.jfabric.launch.pmi;

import org.jspecify.annotations.NullMarked;
