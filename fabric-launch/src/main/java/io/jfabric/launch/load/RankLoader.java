package io.jfabric.launch.load;

import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** Defines the program's own classes afresh, and leaves the rest to its parent. */
final class RankLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  final RankSystem system;

  /** The streams that the rank has set, by the number of the call. */
  final Map<Redirection<?>, NavigableMap<Long, Object>> redirections = new ConcurrentHashMap<>();

  /** Null if it only marks a rank's threads, and shares its parent's classes. */
  final @Nullable ProgramClasses classes;

  private @Nullable ScheduledExecutorService timer;

  RankLoader(@Nullable ProgramClasses classes, ClassLoader parent, RankSystem system) {
    super(parent);
    this.classes = classes;
    this.system = system;
    if (classes != null) {
      RankCalls.class.getModule().addExports(RankCalls.class.getPackageName(), getUnnamedModule());
    }
  }

  synchronized ScheduledExecutorService timer() {
    if (timer == null) {
      timer = RankTimers.newTimer();
    }
    return timer;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    ProgramClasses.Definition own = classes == null ? null : classes.definition(name).orElse(null);
    if (own == null) {
      return getParent().loadClass(name);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null
          ? loaded
          : defineClass(name, own.bytes(), 0, own.bytes().length, own.domain());
    }
  }
}
