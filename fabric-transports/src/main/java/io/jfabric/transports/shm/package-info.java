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
 */
@NullMarked
package io.jfabric.transports.shm;

import org.jspecify.annotations.NullMarked;
