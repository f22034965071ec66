package io.jfabric.launch.load;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** One rank's shutdown hooks, under the rules of {@link Runtime#addShutdownHook}. Thread-safe. */
public final class ShutdownHooks {
  private final Set<Thread> hooks = new LinkedHashSet<>();
  private boolean started;

  public ShutdownHooks() {}

  public synchronized void add(Thread hook) {
    checkNotStarted();
    if (hook.isAlive() || !hooks.add(hook)) {
      throw new IllegalArgumentException(
          "the hook " + hook.getName() + " is running or registered already");
    }
  }

  public synchronized boolean remove(Thread hook) {
    checkNotStarted();
    return hooks.remove(hook);
  }

  /** Returns false if an earlier call has started them. */
  public synchronized boolean start(Consumer<Thread> starter) {
    if (started) {
      return false;
    }
    started = true;
    hooks.stream().filter(hook -> hook.getState() == Thread.State.NEW).forEach(starter);
    return true;
  }

  public synchronized List<Thread> threads() {
    return List.copyOf(hooks);
  }

  private void checkNotStarted() {
    if (started) {
      throw new IllegalStateException("the rank is shutting down");
    }
  }
}
