/**
 * A rank's state behind the handles of an MPI API: communicators, datatypes, operators, requests,
 * and the checking of arguments. Nothing here or beneath knows the API's classes; errors leave as
 * the API's exceptions through {@link io.jfabric.mpi.comm.Binding}.
 *
 * <p>MPI has no progress engine of its own. A request embeds an {@code InPlaceCompletion} and posts
 * through {@code QueueingEndpoint}. A blocking collective runs its schedule on the calling thread;
 * a non-blocking one, a one-sided access and a freed request go on in a handler queue.
 *
 * <p>The engine cannot name the API's exception, which is checked. It asks a {@code Binding}
 * service for one, and throws that undeclared, so no method of the bindings needs a {@code try}.
 * Engine code catches an error with {@code Errors.errorOf}.
 */
@NullMarked
package io.jfabric.mpi.comm;

import org.jspecify.annotations.NullMarked;
