package io.jfabric.launch;

import java.io.File;
import java.io.IOException;
import java.lang.module.ResolvedModule;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringTokenizer;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The class paths of the user's program and of this library. */
public final class ClassPaths {
  static final String PROPERTY = "java.class.path";

  /** Read once, since a {@link ProgramLoader} adds to the property. */
  static final String OF_THIS_JVM = System.getProperty(PROPERTY, "");

  static final String SLF4J_PROVIDER = "META-INF/services/org.slf4j.spi.SLF4JServiceProvider";
  static final String LOGBACK_CONFIGURATOR =
      "META-INF/services/ch.qos.logback.classic.spi.Configurator";

  private static final List<String> LOGGER_RESOURCES =
      List.of(SLF4J_PROVIDER, "org/slf4j/impl/StaticLoggerBinder.class");
  private static final List<String> LOGGER_PARTS =
      List.of("ch/qos/logback/core/Context.class", LOGBACK_CONFIGURATOR);

  private ClassPaths() {}

  /**
   * Reads a class path as {@code java} does, where {@code lib/*} stands for the jars in a folder.
   */
  public static List<Path> parse(String text) throws IOException {
    List<Path> entries = new ArrayList<>();
    for (String entry : text.split(File.pathSeparator, -1)) {
      Path path = Path.of(entry).toAbsolutePath();
      if (!path.endsWith("*")) {
        entries.add(path);
      } else if (Files.isDirectory(path.resolveSibling(""))) {
        try (Stream<Path> files = Files.list(path.resolveSibling(""))) {
          files
              .filter(file -> hasExtension(file.toString(), ".jar"))
              .sorted()
              .forEach(entries::add);
        }
      }
    }
    return entries;
  }

  /** Where this JVM has the library, less its logger if the user's entries bring one. */
  static List<Path> library(List<Path> userEntries) throws IOException {
    List<Path> entries = new ArrayList<>();
    if (!OF_THIS_JVM.isEmpty()) {
      entries.addAll(parse(OF_THIS_JVM));
    }
    if (entries.size() == 1 && Files.isRegularFile(entries.getFirst())) {
      entries.addAll(manifestClassPath(entries.getFirst()));
    }
    for (ResolvedModule module : ModuleLayer.boot().configuration().modules()) {
      module
          .reference()
          .location()
          .filter(place -> "file".equals(place.getScheme()))
          .map(Path::of)
          .ifPresent(entries::add);
    }
    if (!bringsLogger(userEntries)) {
      return entries;
    }
    List<Path> kept = new ArrayList<>();
    for (Path entry : entries) {
      if (!hasAny(List.of(entry), LOGGER_RESOURCES) && !hasAny(List.of(entry), LOGGER_PARTS)) {
        kept.add(entry);
      }
    }
    return kept;
  }

  static boolean bringsLogger(List<Path> entries) throws IOException {
    return hasAny(entries, LOGGER_RESOURCES);
  }

  static boolean bringsLogger(URLClassLoader loader) {
    return hasAny(loader, LOGGER_RESOURCES);
  }

  /** What {@code java -jar} adds to a jar. */
  private static List<Path> manifestClassPath(Path jar) throws IOException {
    List<Path> entries = new ArrayList<>();
    try (JarFile file = new JarFile(jar.toFile())) {
      Manifest manifest = file.getManifest();
      String names =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      for (StringTokenizer words = new StringTokenizer(names == null ? "" : names);
          words.hasMoreTokens(); ) {
        try {
          entries.add(Path.of(jar.toRealPath().toUri().resolve(words.nextToken())));
        } catch (IllegalArgumentException | FileSystemNotFoundException _) {
          // It is no file's name. A rank's JVM reads the manifest too, and makes of it what this
          // one did.
        }
      }
    }
    return entries;
  }

  /** What the class's loaders add to this JVM's class path, as a build tool's or an IDE's may. */
  static List<Path> of(Class<?> type) {
    List<Path> entries = new ArrayList<>();
    for (ClassLoader loader = type.getClassLoader(); loader != null; loader = loader.getParent()) {
      for (URL url : loader instanceof URLClassLoader listing ? listing.getURLs() : new URL[0]) {
        if (url.getProtocol().equals("file")) {
          entries.add(Path.of(URI.create(url.toString().replace(" ", "%20"))));
        }
      }
    }
    return entries;
  }

  static URLClassLoader loader(List<Path> entries, @Nullable ClassLoader parent)
      throws IOException {
    return new URLClassLoader(urls(entries), parent);
  }

  static URL[] urls(List<Path> entries) throws IOException {
    URL[] urls = new URL[entries.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = entries.get(i).toUri().toURL();
    }
    return urls;
  }

  static boolean hasAny(List<Path> entries, List<String> resources) throws IOException {
    try (var loader = loader(entries, null)) {
      return hasAny(loader, resources);
    }
  }

  private static boolean hasAny(URLClassLoader loader, List<String> resources) {
    return resources.stream().anyMatch(resource -> loader.findResource(resource) != null);
  }

  static boolean hasExtension(String name, String extension) {
    return name.toLowerCase(Locale.ROOT).endsWith(extension);
  }
}
