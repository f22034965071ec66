/**
 * The API's objects, which build and join the parts in the packages beneath. Not exported.
 *
 * <p><b>One lock a domain</b>, or none under {@code Threading.DOMAIN}. The core runs no handler or
 * progress source while it holds the lock, and never lets a thread pause with it, so the simulator
 * can switch ranks at any wait.
 *
 * <p><b>Nothing is allocated per message.</b> Operations, streams, entries and blocks are pooled. A
 * frame names an operation by its index and its count of uses, so a late frame finds nothing.
 *
 * <p><b>Sends.</b> Each channel keeps one gate: the longest message that may go at once. Whatever
 * would hold a send back shuts it, and an assertion compares it with a fresh computation. A send
 * that passes the gate and is over at once takes no slot; any other waits in its channel's backlog,
 * which holds up no other peer.
 *
 * <p><b>Protocols.</b> A message up to the eager limit is one frame. A longer one sends a
 * rendezvous request; once matched, the provider pulls it, or the receiver clears it and the sender
 * streams it; the receiver's last frame completes the send. Over TCP one request at a time carries
 * the first 64 KiB, which saves a round trip if the receive is posted and is dropped if not.
 * Requests and eager frames share one order, which is the matching order. {@code FrameKind} lists
 * every frame.
 *
 * <p><b>Flow control.</b> Links always drain, and control frames need no credit. An eager message
 * costs the credit that it would take as an unexpected one. Each sender starts with 16 KiB, so that
 * first contact needs no round trip, and half of that pays for any eager message. Windows grow with
 * use, under the cap. A sender that runs out asks, and either gets more or is told to use
 * rendezvous. See {@code CreditLedger}. A link has credit for 128 rendezvous requests, which the
 * receiver returns under a second cap. See {@code RendezvousLedger}.
 *
 * <p><b>Matching.</b> Receives wait in a ring, in posting order. Those that a message passes over,
 * and unexpected messages, are hashed by tag and source, so an exact tag costs the same however
 * long the queues are. Only a receive with ignored bits walks a list.
 *
 * <p><b>Remote access</b> takes the first way that works: the peer's memory mapped here, the
 * provider's offload, or frames. Rights, ranges and arithmetic are the core's on all three. {@code
 * TransmitOrder} holds an operation back, or forces it into frames, when a fence or an ordering
 * needs that.
 *
 * <p><b>Waits.</b> One blocked thread per domain drives every endpoint and sleeps in the provider;
 * the others park until their own operation ends. Driving the whole domain, and not only the waited
 * set, lets providers sleep on one selector and spares programs a class of deadlock. A wait that
 * finds its core shared yields at once instead of spinning. See {@code Waits}. The standby thread
 * borrows even a {@code Threading.DOMAIN} domain, at no cost of a fence to the application; see
 * {@code DomainLock}.
 *
 * <p><b>Connections.</b> A connection is a link, and accepted endpoints share their listener's NIC,
 * so a server needs one port and never connects back. That is why listeners and event queues belong
 * to a domain.
 *
 * <p><b>Seams.</b> A device that implements {@code Instrumented} gives its domain an {@code
 * Observer} and a {@code Policy}. Otherwise a real domain takes its observer from {@code LiveRank},
 * which loads {@code fabric-tools} only for a setting, a stall or a request. Hang reports need no
 * observer: they read each domain through {@code Inspectable}.
 *
 * <p>
 *
 * <p><b>Frames.</b> A frame is passed as header words and a payload, not claimed in the provider's
 * memory and then committed. The provider still writes it in place, but its accesses see only its
 * own kind of segment, which keeps them compiled to single instructions in a JVM that uses several
 * providers.
 */
@NullMarked
package io.jfabric.core;

import org.jspecify.annotations.NullMarked;
