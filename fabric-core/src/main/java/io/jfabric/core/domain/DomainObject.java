package io.jfabric.core.domain;

import static java.util.Objects.requireNonNull;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.core.check.Misuse;
import io.jfabric.core.progress.DomainLock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Something that lives in a domain, shares its lock, and cannot close while others use it. */
public abstract class DomainObject implements AutoCloseable {
  private static final int USERS_NAMED = 8;

  protected final DomainLock lock;

  private final DomainObjects home;
  private final String kind;
  private final int number;
  private @Nullable Set<DomainObject> users;
  private @Nullable List<DomainObject> used;
  private boolean closed;

  /** The thread that is in {@link #release}, which may wait and so let others in. */
  private @Nullable Thread closer;

  protected DomainObject(DomainObjects home, String kind) {
    this.home = home;
    this.kind = kind;
    lock = home.lock();
    number = home.nextNumber();
  }

  /** Called once, under the lock, when the object is built and may be handed to others. */
  protected void opened() {}

  /** Frees what the object holds. Called once, under the lock, when it counts as closed. */
  protected abstract void release();

  /** Keeps the other object open until this one has closed. */
  protected final void use(DomainObject other) {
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
  protected Collection<?> users() {
    return users == null ? List.of() : users;
  }

  public final boolean belongsTo(DomainObjects domain) {
    return home == domain;
  }

  public final boolean isClosed() {
    return closed;
  }

  public final void checkOpen() {
    if (closed) {
      throw Misuse.closed(this);
    }
  }

  @Override
  public final void close() {
    lock.enter();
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
        closer = null;
        home.forget(this);
      }
    } finally {
      lock.leave();
    }
  }

  /** After any close, what the object used must be free to close. */
  private void awaitCloser() {
    if (closer != null && closer != Thread.currentThread()) {
      home.awaitUninterruptibly(() -> closer == null, "another thread to finish closing " + this);
    }
  }

  private void stopUsing() {
    if (used != null) {
      used.forEach(other -> requireNonNull(other.users).remove(this));
      used = null;
    }
  }

  protected final String name() {
    return kind + " " + number;
  }

  @Override
  public String toString() {
    return name();
  }

  public static void requireUnused(Object object, Collection<?> users) {
    if (!users.isEmpty()) {
      String named =
          users.stream().limit(USERS_NAMED).map(String::valueOf).collect(Collectors.joining(", "));
      String more =
          users.size() > USERS_NAMED ? " and " + (users.size() - USERS_NAMED) + " more" : "";
      throw new FabricException(
          ErrorCode.EBUSY,
          "cannot close "
              + object
              + ", which is in use by "
              + named
              + more
              + "; close those first");
    }
  }
}
