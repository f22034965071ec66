package io.jfabric.launch.load;

/** Defines the program's own classes afresh, and leaves the rest to its parent. */
final class RankLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  final RankSystem system;
  private final ProgramClasses classes;

  RankLoader(ProgramClasses classes, ClassLoader parent, RankSystem system) {
    super(parent);
    this.classes = classes;
    this.system = system;
    RankCalls.class.getModule().addExports(RankCalls.class.getPackageName(), getUnnamedModule());
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    ProgramClasses.Definition own = classes.definition(name).orElse(null);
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
