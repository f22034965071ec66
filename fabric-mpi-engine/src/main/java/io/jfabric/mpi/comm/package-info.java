/**
 * A rank's state behind the handles of an MPI API: communicators, datatypes, operators, requests,
 * and the checking of arguments. Nothing here or beneath knows the API's classes; errors leave as
 * the API's exceptions through {@link io.jfabric.mpi.comm.Binding}.
 */
@NullMarked
package io.jfabric.mpi.comm;

import org.jspecify.annotations.NullMarked;
