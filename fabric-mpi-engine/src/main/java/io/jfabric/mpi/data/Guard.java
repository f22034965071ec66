package io.jfabric.mpi.data;

import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one lock of a rank. It is reentrant, and never held across a read or wait of the fabric,
 * where a simulation switches threads. Unless several threads may call at once it locks nothing,
 * and only notices, with no memory fence and so not always, that two do.
 */
public final class Guard {
  private final @Nullable ReentrantLock lock;
  private Consumer<String> onMisuse =
      message -> {
        throw new IllegalStateException(message);
      };
  private Thread caller = Thread.currentThread();
  private int depth;

  public Guard(boolean concurrent) {
    lock = concurrent ? new ReentrantLock() : null;
  }

  /** Sets what a thread that finds another inside is to do. The action must not return. */
  public void onMisuse(Consumer<String> action) {
    onMisuse = action;
  }

  public boolean isConcurrent() {
    return lock != null;
  }

  public void lock() {
    if (lock != null) {
      lock.lock();
    } else {
      enter();
    }
  }

  public void unlock() {
    if (lock != null) {
      lock.unlock();
    } else {
      depth--;
    }
  }

  /** As {@link #lock}, for a step that a checked one follows, so that it need not notice misuse. */
  public void lockIfConcurrent() {
    if (lock != null) {
      lock.lock();
    }
  }

  public void unlockIfConcurrent() {
    if (lock != null) {
      lock.unlock();
    }
  }

  /** Notes, without locking, that this thread is in a read or wait until it {@link #leave}s. */
  public void enter() {
    if (lock == null) {
      if (caller != Thread.currentThread()) {
        changeCaller();
      }
      depth++;
    }
  }

  public void leave() {
    if (lock == null) {
      depth--;
    }
  }

  private void changeCaller() {
    if (depth > 0) {
      onMisuse.accept(
          "thread "
              + nameOf(Thread.currentThread())
              + " called MPI while thread "
              + nameOf(caller)
              + " was inside it; start MPI with MPI.InitThread(args, MPI.THREAD_MULTIPLE), or let one thread call at a time");
    }
    caller = Thread.currentThread();
  }

  private static String nameOf(Thread thread) {
    return thread.getName().isEmpty() ? "#" + thread.threadId() : '"' + thread.getName() + '"';
  }

  /** Runs an action under the guard. Not for the data path. */
  public void run(Runnable action) {
    lock();
    try {
      action.run();
    } finally {
      unlock();
    }
  }

  /** The same, with a result. */
  public <T extends @Nullable Object> T call(Supplier<T> action) {
    lock();
    try {
      return action.get();
    } finally {
      unlock();
    }
  }
}
