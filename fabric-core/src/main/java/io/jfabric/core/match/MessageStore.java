package io.jfabric.core.match;

import static java.util.Objects.requireNonNull;

import io.jfabric.core.memory.BlockPool;
import io.jfabric.internal.FastCopy;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** Makes and frees the unexpected messages of one receive queue, and keeps the claimed ones. */
final class MessageStore {
  private final BlockPool blocks;
  private final int maxSpares;
  private final ArrayDeque<UnexpectedMessage> spares = new ArrayDeque<>(1);
  private final IdentityHashMap<Object, @Nullable UnexpectedMessage> claimsByContext =
      new IdentityHashMap<>(1);

  MessageStore(BlockPool blocks, int maxSpares) {
    this.blocks = blocks;
    this.maxSpares = maxSpares;
  }

  /** Copies a message. The payload counts only if it is eager. */
  UnexpectedMessage keep(Envelope envelope, MemorySegment payload, long offset) {
    UnexpectedMessage message =
        spares.isEmpty() ? new UnexpectedMessage(envelope.source) : spares.pop();
    message.copyFrom(envelope);
    if (holdsBytes(message)) {
      message.block = blocks.acquire((int) message.lengthBytes);
      FastCopy.copy(payload, offset, message.block, 0, message.lengthBytes);
    }
    message.source.stored(message);
    return message;
  }

  void free(UnexpectedMessage message) {
    message.hide();
    if (holdsBytes(message)) {
      blocks.release(message.block);
      message.block = MemorySegment.NULL;
    }
    message.source.freed(message);
    if (spares.size() < maxSpares) {
      spares.push(message);
    }
  }

  /** Frees a message that will never be received, claimed or not. */
  void drop(UnexpectedMessage message) {
    if (message.isClaimed()) {
      claimsByContext.values().remove(message);
    }
    free(message);
  }

  void claim(Object context, UnexpectedMessage message) {
    message.hide();
    claimsByContext.put(context, message);
  }

  /** Keeps a context for a peek that will claim once its message comes. */
  void reserve(Object context) {
    claimsByContext.put(context, null);
  }

  void unreserve(Object context) {
    claimsByContext.remove(context);
  }

  boolean isTaken(@Nullable Object context) {
    return claimsByContext.containsKey(context);
  }

  boolean isClaiming(@Nullable Object context) {
    return claimsByContext.get(context) != null;
  }

  UnexpectedMessage takeClaimed(@Nullable Object context) {
    return requireNonNull(claimsByContext.remove(context));
  }

  private static boolean holdsBytes(Envelope message) {
    return !message.rendezvous && message.lengthBytes > 0;
  }
}
