/**
 * Provider {@code shm}: rings in mapped files, between the processes of one user on one host.
 *
 * <pre>
 * jfabric-DOMAIN/            one private folder per domain, under a random name
 *   life, lock               a socket and a file lock, which end with its process
 *   bell                     the doorbell: a connection to this socket ends the domain's sleep
 *   maps-regions             the domain has mapped a peer's region
 *   region-KEY               memory from Domain.allocate
 *   NIC/control              tells the NIC which links to look at
 *   NIC/link-PEER-NUMBER     two rings; made by the initiator, unlinked once the NIC has mapped it
 * </pre>
 *
 * <p>An endpoint polls only the links that have been active lately. A quiet link asks its writer to
 * set a bit, and costs nothing until then. A sleeping wait is woken through a Unix socket, since
 * Java has no futex.
 *
 * <p>Links are made on first contact, because an endpoint cannot know its peers when it opens. A
 * process with no connection to us is dead when its socket refuses connections and its file lock is
 * free: nothing that happens inside a live process ends both.
 */
@NullMarked
package io.jfabric.transports.shm;

import org.jspecify.annotations.NullMarked;
