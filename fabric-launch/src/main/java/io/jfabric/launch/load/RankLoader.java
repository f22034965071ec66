package io.jfabric.launch.load;

import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.jar.Attributes.Name;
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
      if (loaded != null) {
        return loaded;
      }
      if (own.origin().manifest() != null && name.contains(".")) {
        describePackage(name.substring(0, name.lastIndexOf('.')), own.origin());
      }
      return defineClass(name, own.bytes(), 0, own.bytes().length, own.origin().domain());
    }
  }

  private void describePackage(String name, ClassOrigin origin) {
    if (getDefinedPackage(name) != null) {
      return;
    }
    try {
      definePackage(
          name,
          origin.attribute(name, Name.SPECIFICATION_TITLE),
          origin.attribute(name, Name.SPECIFICATION_VERSION),
          origin.attribute(name, Name.SPECIFICATION_VENDOR),
          origin.attribute(name, Name.IMPLEMENTATION_TITLE),
          origin.attribute(name, Name.IMPLEMENTATION_VERSION),
          origin.attribute(name, Name.IMPLEMENTATION_VENDOR),
          Boolean.parseBoolean(origin.attribute(name, Name.SEALED))
              ? origin.domain().getCodeSource().getLocation()
              : null);
    } catch (IllegalArgumentException _) {
      // Another thread has just done so.
    }
  }
}
