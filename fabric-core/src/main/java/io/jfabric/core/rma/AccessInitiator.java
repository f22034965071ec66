package io.jfabric.core.rma;

import static java.util.Objects.requireNonNull;

import io.jfabric.CompletionLevel;
import io.jfabric.core.collect.Pool;
import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.peer.CorePeer;
import io.jfabric.core.peer.Transmit;
import io.jfabric.core.stream.InboundStreams;
import io.jfabric.core.stream.Offloads;
import io.jfabric.core.transmit.Transmitter;
import io.jfabric.internal.InPlaceEntry;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import org.jspecify.annotations.Nullable;

/** Takes an endpoint's reads, writes and atomics, and holds what all of them need. */
public final class AccessInitiator {
  private final Transmitter transmitter;
  private final InboundStreams streams;
  private final Offloads offloads;
  private final BlockPool blocks;
  private final Pool.FreeList<Read> reads;
  private final Pool.FreeList<Write> writes;
  private final Pool.FreeList<Atomic> atomics;
  private final Pool.FreeList<Read.Answer> answers;

  public AccessInitiator(
      Transmitter transmitter, InboundStreams streams, Offloads offloads, BlockPool blocks) {
    this.transmitter = transmitter;
    this.streams = streams;
    this.offloads = offloads;
    this.blocks = blocks;
    reads = transmitter.newFreeList();
    writes = transmitter.newFreeList();
    atomics = transmitter.newFreeList();
    answers = streams.newFreeList();
  }

  /** Posts a checked access. Returns it if it waits in its channel's backlog. */
  public @Nullable Transmit post(
      OperationDescriptor post,
      @Nullable CorePeer peer,
      @Nullable CompletionLevel level,
      @Nullable InPlaceEntry entry) {
    RmaOperation access = acquire(requireNonNull(post.verb));
    try {
      access.describe(post, peer, level);
    } catch (IllegalStateException arenaClosedMeanwhile) {
      transmitter.release(access);
      throw arenaClosedMeanwhile;
    }
    return transmitter.post(access, post, entry);
  }

  private RmaOperation acquire(Verb verb) {
    if (verb == Verb.READ) {
      if (reads.isEmpty()) {
        reads.add(new Read(transmitter, offloads, blocks, streams, answers));
      }
      return reads.acquire();
    }
    if (verb == Verb.WRITE) {
      if (writes.isEmpty()) {
        writes.add(new Write(transmitter, offloads, blocks));
      }
      return writes.acquire();
    }
    if (atomics.isEmpty()) {
      atomics.add(new Atomic(transmitter, offloads, blocks));
    }
    return atomics.acquire();
  }
}
