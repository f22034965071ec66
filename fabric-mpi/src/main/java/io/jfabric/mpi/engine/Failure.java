package io.jfabric.mpi.engine;

import io.jfabric.Completion;
import org.jspecify.annotations.Nullable;

/** Why a task did not succeed. */
public record Failure(Kind kind, String message, @Nullable Throwable cause) {
  /** What the layer above tells apart. */
  public enum Kind {
    TRUNCATED,
    BUFFER,
    PEER_LOST,
    OPERATOR,
    EXHAUSTED,
    OTHER
  }

  public Failure(Kind kind, String message) {
    this(kind, message, null);
  }

  /** The failure that an error entry stands for. */
  public static Failure of(Completion entry) {
    return switch (entry.error()) {
      case ETRUNC ->
          new Failure(
              Kind.TRUNCATED,
              "a message of "
                  + (entry.length() + entry.overflowLength())
                  + " bytes was cut to the "
                  + entry.length()
                  + " that the receive has room for; give it a larger count");
      case ECONNRESET, ECONNREFUSED, ECONNABORTED, EHOSTUNREACH, ETIMEDOUT ->
          new Failure(Kind.PEER_LOST, "the other rank is gone: " + entry.errorMessage());
      case EFAULT -> closedBuffer(null);
      default -> new Failure(Kind.OTHER, entry.error() + ": " + entry.errorMessage());
    };
  }

  /** The application closed a buffer's arena under an operation. */
  public static Failure closedBuffer(@Nullable Throwable cause) {
    return new Failure(
        Kind.BUFFER,
        "the buffer's arena was closed while the operation was under way; keep it open until the request is complete",
        cause);
  }

  /** A result has arrived that the calling thread cannot store in its buffer. */
  public static Failure unreachableBuffer() {
    return new Failure(
        Kind.BUFFER,
        "the result cannot be stored, since the buffer's arena is closed or confined to another thread; keep it open until the request is complete, and use Arena.ofShared if another thread completes that");
  }

  /** A collective's message was shorter than this rank's arguments make it. */
  public static Failure ofLength(int worldRank, long sentBytes, long dueBytes) {
    return new Failure(
        Kind.TRUNCATED,
        "rank "
            + worldRank
            + " of the world sent "
            + sentBytes
            + " bytes where "
            + dueBytes
            + " were due; the ranks' counts and types must agree");
  }
}
