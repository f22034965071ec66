package io.jfabric.core.domain;

import io.jfabric.core.check.Misuse;
import io.jfabric.core.progress.CoreProgressSet;
import io.jfabric.core.progress.DomainLock;
import io.jfabric.core.progress.ProgressEngine;
import io.jfabric.core.progress.Waits;
import io.jfabric.internal.Quantities;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The open objects of one domain, and what each of them needs to take calls and to wait. */
public final class DomainObjects {
  private final String domainName;
  private final DomainLock lock;
  private final ProgressEngine engine;
  private final Waits waits;
  private final CoreProgressSet everything;
  private final Set<DomainObject> objects = new LinkedHashSet<>();
  private int opened;

  public DomainObjects(String domainName, DomainLock lock, ProgressEngine engine, Waits waits) {
    this.domainName = domainName;
    this.lock = lock;
    this.engine = engine;
    this.waits = waits;
    everything = new CoreProgressSet(domainName, true, lock, engine, waits);
  }

  public DomainLock lock() {
    return lock;
  }

  public ProgressEngine engine() {
    return engine;
  }

  public Waits waits() {
    return waits;
  }

  /** The domain's own progress set. */
  public CoreProgressSet everything() {
    return everything;
  }

  public void checkOpen() {
    if (engine.isClosed()) {
      throw Misuse.closed(domainName);
    }
  }

  /** Makes an object under the lock, and counts it among the domain's. */
  public <T extends DomainObject> T open(Supplier<T> factory) {
    lock.enter();
    try {
      checkOpen();
      T object = factory.get();
      objects.add(object);
      object.opened();
      return object;
    } finally {
      lock.leave();
    }
  }

  /** Takes an argument that must be an open object of this domain. */
  public <T extends DomainObject> T own(Class<T> type, Object argument) {
    if (!type.isInstance(argument) || !type.cast(argument).belongsTo(this)) {
      throw new IllegalArgumentException(
          argument
              + " was not opened by this "
              + domainName
              + "; objects work together only within one domain");
    }
    T object = type.cast(argument);
    object.checkOpen();
    return object;
  }

  public <T> List<T> ofType(Class<T> type) {
    return objects.stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** Ends progress and every wait, unless an object is still open. Called under the lock. */
  public void close() {
    DomainObject.requireUnused(domainName, objects);
    engine.close();
    everything.close();
    waits.endAll();
  }

  int nextNumber() {
    return ++opened;
  }

  void forget(DomainObject object) {
    objects.remove(object);
    engine.recheckConditions();
  }

  void awaitUninterruptibly(BooleanSupplier condition, String subject) {
    everything.awaitUninterruptibly(condition, subject, Quantities.FOREVER);
  }

  @Override
  public String toString() {
    return domainName;
  }
}
