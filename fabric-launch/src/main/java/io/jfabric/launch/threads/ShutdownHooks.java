package io.jfabric.launch.threads;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One rank's shutdown hooks, under the rules of {@link Runtime#addShutdownHook}. Thread-safe. */
final class ShutdownHooks {
  private final Set<Thread> hooks = new LinkedHashSet<>();
  private boolean started;

  synchronized void add(Thread hook) {
    checkNotStarted();
    if (hook.isAlive() || !hooks.add(hook)) {
      throw new IllegalArgumentException(
          "the hook " + hook.getName() + " is running or registered already");
    }
  }

  synchronized boolean remove(Thread hook) {
    checkNotStarted();
    return hooks.remove(hook);
  }

  /** Returns false if an earlier call has started them. */
  synchronized boolean start() {
    if (started) {
      return false;
    }
    started = true;
    hooks.stream().filter(hook -> hook.getState() == Thread.State.NEW).forEach(Thread::start);
    return true;
  }

  synchronized List<Thread> threads() {
    return List.copyOf(hooks);
  }

  private void checkNotStarted() {
    if (started) {
      throw new IllegalStateException("the rank is shutting down");
    }
  }
}
