package io.jfabric.core.spi;

import io.jfabric.AtomicForm;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.ErrorCode;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * An access that a provider has taken by {@link Link#offload}. The provider decides when it
 * happens; the core checks it and moves the bytes. Each method says which thread may call; the rest
 * are for the thread that offers it. The core reuses the object and frees its buffers after {@link
 * #finish} or {@link #fail}.
 */
public interface RemoteAccess {
  /** What the access is. */
  enum Kind {
    READ,
    WRITE,
    ATOMIC,
    /** A receiver's read of a rendezvous message from its sender's buffer. */
    MESSAGE_PULL
  }

  /** Whether the access is a read, a write, an atomic, or the read of a rendezvous message. */
  Kind kind();

  /** The key that the memory was {@link Device#expose exposed} under. */
  long key();

  /** Where the access starts, in bytes from the start of the exposed memory. */
  long remoteOffset();

  /** The bytes of the target's memory that the access covers. */
  long lengthBytes();

  /**
   * The first of the initiator's buffers, for a model of registration. Only within {@link
   * Link#offload}.
   */
  MemorySegment localBuffer();

  /** Where the access starts in {@link #localBuffer}. Only within {@link Link#offload}. */
  long localOffset();

  /**
   * Whether the atomic only updates, also fetches, or also compares. For {@link Kind#ATOMIC} only.
   */
  AtomicForm atomicForm();

  /** What the atomic does to each element. For {@link Kind#ATOMIC} only. */
  AtomicOperator atomicOperator();

  /** The type of the atomic's elements. For {@link Kind#ATOMIC} only. */
  AtomicType atomicType();

  /**
   * The access reaches its target. Call it at most once, from any thread. It does nothing if the
   * operation has been given up.
   *
   * @param target what the peer exposes under the key at this moment, or null
   */
  void execute(@Nullable ExposedMemory target);

  /** As {@link #execute(ExposedMemory)}. The core may have the copier move a message's bytes. */
  default void execute(@Nullable ExposedMemory target, Copier copier) {
    execute(target);
  }

  /** The target's answer is back, after {@link #execute}. Call within the initiator's poll. */
  void finish();

  /**
   * The access was lost for good. Call within the initiator's poll, in place of {@link #finish}.
   */
  void fail(ErrorCode code, String reason);
}
