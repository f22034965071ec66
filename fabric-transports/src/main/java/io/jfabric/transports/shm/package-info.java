/** Provider {@code shm}: rings in mapped files, between the processes of one user on one host. */
@NullMarked
package io.jfabric.transports.shm;

import org.jspecify.annotations.NullMarked;
