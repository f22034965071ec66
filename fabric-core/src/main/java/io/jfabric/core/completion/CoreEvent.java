package io.jfabric.core.completion;

import io.jfabric.Address;
import io.jfabric.ConnectionRequest;
import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.Event;
import org.jspecify.annotations.Nullable;

/** The one {@link Event}. */
public final class CoreEvent implements Event {
  public static final byte[] NO_DATA = {};

  private final Kind kind;
  private final Object source;
  private final Address peerAddress;
  private final byte[] privateData;
  private final @Nullable ErrorCode error;
  private final String message;

  /** The source is the request of a {@link Kind#CONNECTION_REQUEST}, and otherwise the endpoint. */
  public CoreEvent(
      Kind kind,
      Object source,
      Address peerAddress,
      byte[] privateData,
      @Nullable ErrorCode error,
      String message) {
    this.kind = kind;
    this.source = source;
    this.peerAddress = peerAddress;
    this.privateData = privateData;
    this.error = error;
    this.message = message;
  }

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public Endpoint endpoint() {
    return part(source instanceof Endpoint endpoint ? endpoint : null, "endpoint");
  }

  @Override
  public ConnectionRequest request() {
    return part(source instanceof ConnectionRequest request ? request : null, "request");
  }

  @Override
  public Address peerAddress() {
    return peerAddress;
  }

  @Override
  public byte[] privateData() {
    return privateData.clone();
  }

  @Override
  public ErrorCode error() {
    return part(error, "error");
  }

  @Override
  public String message() {
    return message;
  }

  @Override
  public String toString() {
    return kind + ": " + message;
  }

  private <T> T part(@Nullable T part, String name) {
    if (part == null) {
      throw new IllegalStateException(
          "a " + kind + " event has no " + name + "; look at kind() first");
    }
    return part;
  }
}
