package io.jfabric;

import java.lang.foreign.MemorySegment;

/**
 * A message that {@link AsyncEndpoint} has received into memory of just its size.
 *
 * @param bytes the whole message, in a new {@code byte[]} that is the caller's
 * @param tag the sender's tag; 0 for an untagged message
 * @param data the sender's {@link Operation#data}, or 0
 * @param sender the address to {@link AddressVector#insert insert} for an answer
 */
public record ReceivedMessage(MemorySegment bytes, long tag, long data, Address sender) {}
