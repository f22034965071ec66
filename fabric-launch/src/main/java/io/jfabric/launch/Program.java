package io.jfabric.launch;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** A main class and where to find it. Closing deletes what was compiled for it. */
public final class Program implements AutoCloseable {
  private final String mainClass;
  private final List<Path> classPath;
  private final @Nullable Path compiledJar;
  private final MpiApi api;

  private Program(String mainClass, List<Path> classPath, @Nullable Path compiledJar, MpiApi api) {
    this.api = api;
    this.mainClass = mainClass;
    this.classPath = List.copyOf(classPath);
    this.compiledJar = compiledJar;
  }

  /** A class of this JVM, with the class path of its loaders. */
  public static Program ofLoadedClass(Class<?> mainClass) throws IOException {
    return ofClassName(mainClass.getName(), ClassPaths.of(mainClass), MpiApi.ofThisJvm());
  }

  /** A class that this JVM was started with. */
  public static Program ofClass(Class<?> mainClass) {
    return ofLibraryClass(mainClass.getName(), MpiApi.ofThisJvm());
  }

  /** A class of the library, when that has the given API. */
  public static Program ofLibraryClass(String name, MpiApi api) {
    return new Program(name, List.of(), null, api);
  }

  /**
   * Finds what a user named: a source file, which is compiled; a jar with a {@code Main-Class}; or
   * a class, on the class path or else in the current folder.
   *
   * @param preview whether a source file may use preview features
   * @throws IllegalArgumentException if there is no such program
   * @throws IOException with the compiler's messages, if it does not compile
   */
  public static Program resolve(String name, List<Path> classPath, boolean preview)
      throws IOException {
    return resolve(
        name, classPath, preview ? List.of(JdkAccess.PREVIEW) : List.of(), SourceCache.NONE);
  }

  /**
   * The same, but a source file is compiled for a JVM with these options, if the cache lacks it.
   */
  public static Program resolve(
      String name, List<Path> classPath, List<String> jvmOptions, SourceCache cache)
      throws IOException {
    return resolve(name, classPath, jvmOptions, cache, MpiApi.ofThisJvm());
  }

  /** The same, for a program that is written for the given API. */
  public static Program resolve(
      String name, List<Path> classPath, List<String> jvmOptions, SourceCache cache, MpiApi api)
      throws IOException {
    api.checkNotHiddenBy(classPath);
    boolean isSource = ClassPaths.hasExtension(name, ".java");
    if (!isSource && !ClassPaths.hasExtension(name, ".jar")) {
      return ofClassName(name, classPath.isEmpty() ? ClassPaths.parse(".") : classPath, api);
    }
    Path file = Path.of(name);
    if (!Files.isRegularFile(file)) {
      throw new IllegalArgumentException("there is no file " + file.toAbsolutePath());
    }
    return isSource
        ? ofSource(file, classPath, jvmOptions, cache, api)
        : ofJar(file, classPath, api);
  }

  /** The binary name of the class to start. */
  public String mainClass() {
    return mainClass;
  }

  public MpiApi api() {
    return api;
  }

  /** The program's own class path, without this library. */
  public List<Path> classPath() {
    return classPath;
  }

  /** Loads the program into this JVM, beside this library. */
  public URLClassLoader newLoader() throws IOException {
    deleteAtExit();
    return new ProgramLoader(classPath);
  }

  /** For a JVM that outlasts the ranks, since a signal may end it before it closes the program. */
  void deleteAtExit() {
    if (compiledJar != null) {
      compiledJar.toFile().deleteOnExit();
    }
  }

  @Override
  public void close() throws IOException {
    if (compiledJar != null) {
      Files.deleteIfExists(compiledJar);
    }
  }

  /**
   * It leads the program's entries. A rank opens it before it joins, and it may then be deleted.
   */
  Optional<Path> compiledJar() {
    return Optional.ofNullable(compiledJar);
  }

  /** The program's class path, then the library's. */
  List<Path> wholeClassPath() throws IOException {
    return concat(classPath, api.library(classPath));
  }

  private static Program ofSource(
      Path file, List<Path> classPath, List<String> jvmOptions, SourceCache cache, MpiApi api)
      throws IOException {
    Compiled compiled;
    try {
      compiled =
          cache.compile(file, concat(classPath, api.libraryToCompileWith(classPath)), jvmOptions);
    } catch (IOException e) {
      if (compilesWith(api.other(), file, classPath, jvmOptions)) {
        throw new IOException(e.getMessage() + "\n" + file + " is " + api.other().advice(), e);
      }
      throw e;
    }
    Path jar = Files.createTempFile("jfabric-", ".jar");
    Program program = new Program(compiled.mainClass(), prepend(jar, classPath), jar, api);
    try {
      Files.write(jar, compiled.jar());
      return program;
    } catch (IOException e) {
      program.close();
      throw e;
    }
  }

  private static boolean compilesWith(
      MpiApi api, Path file, List<Path> classPath, List<String> jvmOptions) {
    try {
      var _ =
          SourceCache.NONE.compile(
              file, concat(classPath, api.libraryToCompileWith(classPath)), jvmOptions);
      return true;
    } catch (IOException | IllegalArgumentException _) {
      return false;
    }
  }

  private static Program ofJar(Path file, List<Path> classPath, MpiApi api) throws IOException {
    api.checkNotHiddenBy(List.of(file));
    try (JarFile jar = new JarFile(file.toFile())) {
      Manifest manifest = jar.getManifest();
      String mainClass =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
      if (mainClass == null) {
        throw new IllegalArgumentException(
            file
                + " names no Main-Class in its manifest: give the class instead, with -cp "
                + file);
      }
      return ofClassName(mainClass.strip(), prepend(file.toAbsolutePath(), classPath), api);
    } catch (ZipException e) {
      throw new IllegalArgumentException(file + " is no jar: " + e.getMessage(), e);
    }
  }

  private static Program ofClassName(String name, List<Path> classPath, MpiApi api)
      throws IOException {
    if (!ClassPaths.hasAny(
        concat(classPath, api.library(classPath)), List.of(name.replace('.', '/') + ".class"))) {
      throw new IllegalArgumentException(
          "there is no class "
              + name
              + " in "
              + classPath
              + ": give a .java file, a jar, or a class with -cp");
    }
    return new Program(name.replace('/', '.'), classPath, null, api);
  }

  private static List<Path> concat(List<Path> first, List<Path> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static List<Path> prepend(Path first, List<Path> rest) {
    return Stream.concat(Stream.of(first), rest.stream()).toList();
  }
}
