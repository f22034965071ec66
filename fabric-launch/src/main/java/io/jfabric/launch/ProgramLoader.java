package io.jfabric.launch;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a program in this JVM the class path that it has as a process. Its resources come before
 * the library's, and {@code java.class.path} names it until this is closed.
 */
final class ProgramLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final boolean bringsLogger;

  ProgramLoader(List<Path> entries) throws IOException {
    super(ClassPaths.urls(entries), ProgramLoader.class.getClassLoader());
    bringsLogger = ClassPaths.bringsLogger(this);
    StringBuilder classPath = new StringBuilder();
    for (Path entry : entries) {
      classPath.append(entry).append(File.pathSeparator);
    }
    System.setProperty(ClassPaths.PROPERTY, classPath.append(ClassPaths.OF_THIS_JVM).toString());
  }

  /** Whether the program has an SLF4J provider, or settings for the command's. */
  boolean configuresLogging() {
    return bringsLogger
        || findResource("logback.xml") != null
        || findResource("logback-test.xml") != null;
  }

  @Override
  public @Nullable URL getResource(String name) {
    URL own = findResource(name);
    return own != null || isHiddenInLibrary(name) ? own : getParent().getResource(name);
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    List<URL> found = Collections.list(findResources(name));
    if (!isHiddenInLibrary(name)) {
      found.addAll(Collections.list(getParent().getResources(name)));
    }
    return Collections.enumeration(found);
  }

  /** The command's Logback gives way to the program's provider, and its settings always do. */
  private boolean isHiddenInLibrary(String resource) {
    return resource.equals(ClassPaths.LOGBACK_CONFIGURATOR)
        || (bringsLogger && resource.equals(ClassPaths.SLF4J_PROVIDER));
  }

  @Override
  public void close() throws IOException {
    System.setProperty(ClassPaths.PROPERTY, ClassPaths.OF_THIS_JVM);
    super.close();
  }
}
