package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.internal.Quantities;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Something that lives in a domain, shares its lock, and cannot close while others use it. */
abstract class DomainObject implements AutoCloseable {
  private static final int USERS_NAMED = 8;

  final CoreDomain domain;
  private final String kind;
  private final int number;
  private @Nullable Set<DomainObject> users;
  private @Nullable List<DomainObject> used;
  boolean closed;

  /** The thread that is in {@link #release}, which may wait and so let others in. */
  private @Nullable Thread closer;

  DomainObject(CoreDomain domain, String kind) {
    this.domain = domain;
    this.kind = kind;
    this.number = domain.nextObjectNumber();
  }

  /** Keeps the other object open until this one has closed. */
  final void use(DomainObject other) {
    if (other.users == null) {
      other.users = new LinkedHashSet<>(2);
    }
    if (used == null) {
      used = new ArrayList<>(2);
    }
    other.users.add(this);
    used.add(other);
  }

  /** What keeps this object open. */
  Collection<?> users() {
    return users == null ? List.of() : users;
  }

  final void checkOpen() {
    if (closed) {
      throw closedError(this);
    }
  }

  /** Frees what the object holds. Called once, under the lock, with {@link #closed} set. */
  abstract void release();

  @Override
  public final void close() {
    domain.enter();
    try {
      if (closed) {
        awaitCloser();
        return;
      }
      requireUnused(this, users());
      closed = true;
      closer = Thread.currentThread();
      try {
        release();
      } finally {
        stopUsing();
        domain.forget(this);
        closer = null;
        domain.waits.polled.signalAll();
      }
    } finally {
      domain.leave();
    }
  }

  /** After any close, what the object used must be free to close. */
  private void awaitCloser() {
    if (closer != null && closer != Thread.currentThread()) {
      domain.waits.awaitUninterruptibly(
          () -> closer == null, "another thread to finish closing " + this, Quantities.FOREVER);
    }
  }

  private void stopUsing() {
    if (used != null) {
      used.forEach(other -> requireNonNull(other.users).remove(this));
      used = null;
    }
  }

  @Override
  public String toString() {
    return kind + " " + number;
  }

  static IllegalStateException closedError(Object object) {
    return new IllegalStateException(object + " is closed; open a new one");
  }

  static void requireUnused(Object object, Collection<?> users) {
    if (!users.isEmpty()) {
      String named =
          users.stream().limit(USERS_NAMED).map(String::valueOf).collect(Collectors.joining(", "));
      String more =
          users.size() > USERS_NAMED ? " and " + (users.size() - USERS_NAMED) + " more" : "";
      throw new FabricException(
          ErrorCode.EBUSY,
          "cannot close "
              + object
              + ": it is in use by "
              + named
              + more
              + "; close what uses it first");
    }
  }
}
