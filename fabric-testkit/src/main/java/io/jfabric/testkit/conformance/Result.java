package io.jfabric.testkit.conformance;

import io.jfabric.FabricException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What libfabric's call would return: a number, or with an error name, why it was refused. */
record Result(long value, @Nullable String error, String reason) {
  static final Result OK = of(0);
  static final Result AGAIN = error("EAGAIN");
  static final Result ERROR_AVAILABLE = error("EAVAIL");

  static Result of(long value) {
    return new Result(value, null, "");
  }

  static Result error(String name) {
    return new Result(0, name, "");
  }

  /** The result that an exception stands for, if it is one by which the API refuses a call. */
  static Optional<Result> ofRefusal(RuntimeException thrown) {
    String name =
        switch (thrown) {
          case FabricException e -> e.code().name();
          case IllegalArgumentException _, IndexOutOfBoundsException _ -> "EINVAL";
          case IllegalStateException _ -> "EOPBADSTATE";
          case UnsupportedOperationException _ -> "EOPNOTSUPP";
          default -> null;
        };
    return Optional.ofNullable(name)
        .map(error -> new Result(0, error, String.valueOf(thrown.getMessage())));
  }

  @Override
  public String toString() {
    return error == null
        ? Long.toString(value)
        : error + (reason.isEmpty() ? "" : " (" + reason + ")");
  }
}
