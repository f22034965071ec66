package io.jfabric.core.wire;

import io.jfabric.ErrorCode;

/** How a transfer ended at the other side. */
public enum Status {
  OK(ErrorCode.EIO, "nothing went wrong"),
  NO_SUCH_KEY(ErrorCode.EACCES, "no open region at the peer has that key"),
  NO_READ_RIGHT(ErrorCode.EACCES, "the region was registered without Access.REMOTE_READ"),
  NO_WRITE_RIGHT(ErrorCode.EACCES, "the region was registered without Access.REMOTE_WRITE"),
  OUT_OF_RANGE(
      ErrorCode.EACCES, "the access goes past the end of the region, whose size in bytes is "),
  REGION_CLOSED(ErrorCode.EACCES, "the region or its arena was closed"),
  BUFFER_CLOSED(
      ErrorCode.EFAULT,
      "the buffer's arena was closed while the operation was in flight; keep the arena open until the completion"),
  CANCELLED(ErrorCode.ECANCELED, "the operation was cancelled"),
  GIVEN_UP(ErrorCode.ECANCELED, "the peer gave the transfer up"),
  ENDPOINT_CLOSED(
      ErrorCode.ECONNRESET, "the peer closed its endpoint without receiving the message");

  private final ErrorCode code;
  private final String reason;

  Status(ErrorCode code, String reason) {
    this.code = code;
    this.reason = reason;
  }

  /** The error code, for any status but {@link #OK}. */
  public ErrorCode code() {
    return code;
  }

  /** A clause for an error message. Only {@link #OUT_OF_RANGE} has a detail: the region's size. */
  public String reason(long detail) {
    return this == OUT_OF_RANGE ? reason + detail : reason;
  }
}
