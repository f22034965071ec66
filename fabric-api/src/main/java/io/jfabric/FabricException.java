package io.jfabric;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A call failed for a reason other than misuse. Any thread may read it. */
public class FabricException extends RuntimeException {
  private final ErrorCode code;

  /**
   * Creates a failure with no cause.
   *
   * @param code what {@link #code} is to return
   */
  public FabricException(ErrorCode code, String message) {
    this(code, message, null);
  }

  /**
   * Creates a failure that another exception caused.
   *
   * @param code what {@link #code} is to return
   * @param cause may be null
   */
  public FabricException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = requireNonNull(code, "code");
  }

  /** The libfabric name of the failure. */
  public ErrorCode code() {
    return code;
  }
}
