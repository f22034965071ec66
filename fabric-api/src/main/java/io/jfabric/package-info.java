/**
 * libfabric's communication model: endpoints, tagged messages, completion queues, counters, remote
 * memory, atomics and connections.
 *
 * {@snippet :
 * try (Fabric fabric = Fabric.open(Hints.builder().capabilities(Capability.TAGGED).build());
 *     Domain domain = fabric.openDomain();
 *     AddressVector peers = domain.openAddressVector();
 *     CompletionQueue queue = domain.openCompletionQueue();
 *     Endpoint endpoint = domain.endpoint().addressVector(peers).completionQueue(queue).open()) {
 *   Peer bob = peers.insert(Address.parse(text));
 *   while (!endpoint.trySendTagged(MemorySegment.ofArray(values), bob, 7, "first")) {
 *     queue.poll(handler);
 *   }
 *   queue.await(Completion.create(), Duration.ofSeconds(5));
 * }
 * }
 *
 * <p><b>Outcomes.</b> A post that finds no room returns {@code false}. An operation that fails
 * gives a {@link io.jfabric.Completion} with an {@link io.jfabric.ErrorCode}. Misuse throws at the
 * call and changes nothing: {@link NullPointerException}, {@link IllegalArgumentException}, {@link
 * IndexOutOfBoundsException}, or {@link IllegalStateException} for a closed object.
 *
 * <p><b>Buffers</b> are {@link java.lang.foreign.MemorySegment}s of any kind. One belongs to its
 * operation from the post until the completion; only an inject gives it back at once. Another
 * thread may finish an operation, so a confined segment is refused except by an inject.
 *
 * <p><b>Threads.</b> Under {@link io.jfabric.Threading#SAFE} any thread may call anything. Under
 * {@link io.jfabric.Threading#DOMAIN} the caller serialises all calls on one domain and its
 * objects.
 *
 * <p><b>Closing</b> goes inside out. Closing what another object still uses throws {@link
 * io.jfabric.FabricException} with {@link io.jfabric.ErrorCode#EBUSY} and changes nothing. A second
 * close only waits for the first.
 *
 * <p><b>Waits</b> take a {@link java.time.Duration}; one of 292 years or more never ends. They work
 * on virtual threads, honour interrupts, and throw {@link IllegalStateException} if their object is
 * closed.
 *
 * <p><b>Later releases</b> may add constants to any enum but {@link
 * io.jfabric.CompletionQueue.Result} and {@link io.jfabric.Counter.Result}, which are closed. So
 * give a {@code switch} on another, such as {@link io.jfabric.ErrorCode}, {@link
 * io.jfabric.Event.Kind}, {@link io.jfabric.Capability} or {@link io.jfabric.AtomicType}, a {@code
 * default}, and store no ordinal. They may also add methods to the interfaces that the library
 * implements, such as {@link io.jfabric.Endpoint} and {@link io.jfabric.Domain}. Implement only
 * {@link io.jfabric.CompletionHandler}, {@link io.jfabric.ProgressSource} and, for a launcher,
 * {@link io.jfabric.JobProvider} with its {@link io.jfabric.Job}.
 */
@NullMarked
package io.jfabric;

import org.jspecify.annotations.NullMarked;
