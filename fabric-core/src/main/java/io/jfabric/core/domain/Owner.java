package io.jfabric.core.domain;

import io.jfabric.Endpoint;
import io.jfabric.core.check.Misuse;
import org.jspecify.annotations.Nullable;

/**
 * What the parts of an endpoint, or of a shared receive queue, know of it: whether it is closed,
 * and how to name it. They are built before it is.
 */
public final class Owner {
  private @Nullable DomainObject object;
  private boolean closed;

  public Owner() {}

  public void opened(DomainObject object) {
    this.object = object;
  }

  public void close() {
    closed = true;
  }

  public boolean isClosed() {
    return closed;
  }

  public void checkOpen() {
    if (closed) {
      throw Misuse.closed(this);
    }
  }

  /** Null for a shared receive queue. */
  public @Nullable Endpoint endpoint() {
    return object instanceof Endpoint endpoint ? endpoint : null;
  }

  @Override
  public String toString() {
    return String.valueOf(object);
  }
}
