package io.jfabric.mpi.data;

import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The one lock of a rank, which costs nothing unless several threads may call at once. It is
 * reentrant, and never held across a read or wait of the fabric, where a simulation switches
 * threads.
 */
public final class Guard {
  private final @Nullable ReentrantLock lock;

  public Guard(boolean concurrent) {
    lock = concurrent ? new ReentrantLock() : null;
  }

  public boolean isConcurrent() {
    return lock != null;
  }

  public void lock() {
    if (lock != null) {
      lock.lock();
    }
  }

  public void unlock() {
    if (lock != null) {
      lock.unlock();
    }
  }
}
