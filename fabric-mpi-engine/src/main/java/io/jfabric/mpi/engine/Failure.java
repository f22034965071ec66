package io.jfabric.mpi.engine;

import io.jfabric.Completion;
import org.jspecify.annotations.Nullable;

/**
 * Why a task did not succeed.
 *
 * @param lostProcess the process whose loss this is, or {@link ProcessTable#NONE}
 */
public record Failure(Kind kind, String message, @Nullable Throwable cause, int lostProcess) {

  /** What the layer above tells apart. */
  public enum Kind {
    TRUNCATED,
    BUFFER,
    TYPE,
    PEER_LOST,
    OPERATOR,
    EXHAUSTED,
    ARGUMENT,
    COUNT,
    DATATYPE,
    NOT_SAME,
    UNSUPPORTED,
    ACCESS_MODE,
    ACCESS_DENIED,
    READ_ONLY,
    FILE_NAME,
    FILE_EXISTS,
    NO_SUCH_FILE,
    NO_SPACE,
    QUOTA,
    DATA_REPRESENTATION,
    IO,
    OTHER
  }

  public Failure(Kind kind, String message) {
    this(kind, message, null);
  }

  public Failure(Kind kind, String message, @Nullable Throwable cause) {
    this(kind, message, cause, ProcessTable.NONE);
  }

  /** The failure that an error entry stands for, given the process at the other end. */
  public static Failure of(Completion entry, int process) {
    String peer = nameOf(process);
    if (entry.isPeerLoss()) {
      return ofLoss(entry, process);
    }
    return switch (entry.error()) {
      case ETRUNC ->
          new Failure(
              Kind.TRUNCATED,
              "a message of "
                  + (entry.length() + entry.overflowLength())
                  + " bytes from "
                  + peer
                  + " was cut to the "
                  + entry.length()
                  + " that the receive has room for; give the receive a larger count");
      case ECONNRESET, ECONNREFUSED, ECONNABORTED, EHOSTUNREACH, ETIMEDOUT ->
          ofLoss(entry, process);
      case ECANCELED ->
          new Failure(
              Kind.PEER_LOST,
              "a transfer with " + peer + " was broken off: " + entry.errorMessage());
      case EFAULT -> closedBuffer(null);
      default ->
          new Failure(
              Kind.OTHER,
              "a transfer with "
                  + peer
                  + " failed with "
                  + entry.error()
                  + ": "
                  + entry.errorMessage());
    };
  }

  private static Failure ofLoss(Completion entry, int process) {
    return new Failure(
        Kind.PEER_LOST,
        nameOf(process)
            + " has ended or cannot be reached, and messages to and from that rank may be lost: "
            + entry.errorMessage(),
        null,
        process);
  }

  private static String nameOf(int process) {
    if (ProcessTable.isForeign(process)) {
      return "a rank of another job";
    }
    return process == ProcessTable.NONE ? "another rank" : "rank " + process + " of MPI_COMM_WORLD";
  }

  /** The same failure, with the operation that met it named first. */
  Failure in(Object operation) {
    return new Failure(kind, operation + ": " + message, cause, lostProcess);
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
  public static Failure ofLength(int process, long sentBytes, long dueBytes) {
    return new Failure(
        Kind.TRUNCATED,
        nameOf(process)
            + " sent "
            + sentBytes
            + " bytes where "
            + dueBytes
            + " were due; the ranks' counts and types must agree");
  }
}
