package io.jfabric.launch.load;

import static io.jfabric.launch.load.ClassOrigin.rootOf;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The classes that belong to a program, read and rewritten once for all ranks. Thread-safe. */
public final class ProgramClasses {
  private static final Pattern LIBRARY = Pattern.compile("(io\\.jfabric|mpi)\\..*");
  private static final Pattern JUNIT = Pattern.compile("org\\.(junit|opentest4j)\\..*");
  private static final Pattern PLATFORM = Pattern.compile("(java|jdk|sun|com\\.sun)\\..*");

  @SuppressWarnings("ArrayRecordComponent") // Never compared, and read only by defineClass.
  record Definition(byte[] bytes, ClassOrigin origin) {}

  private final ClassLoader source;
  private final String home;

  /** Whether the program's jar holds this very library, so that only names tell them apart. */
  private final boolean shaded;

  private final Predicate<String> ownInJars;
  private final Predicate<String> shared;
  private final boolean timed;
  private final boolean simulated;
  private final Rewriter rewriter;
  private final Map<String, Optional<Definition>> definitions = new ConcurrentHashMap<>();
  private final Map<String, ClassOrigin> originsByRoot = new ConcurrentHashMap<>();

  /**
   * For simulated ranks. A class is the program's own if it lies beside the entry class or in any
   * folder. The JDK's and this library's never are.
   *
   * @param source finds the classes, and loads those that are not the program's own
   * @param ownInJars which classes of other jars are its own too
   * @param shared which classes all ranks share wherever they lie
   * @param timed whether the time between the program's calls of this library is to be charged
   */
  public ProgramClasses(
      ClassLoader source,
      String entryClass,
      Predicate<String> ownInJars,
      Predicate<String> shared,
      boolean timed) {
    this(source, entryClass, ownInJars, shared.or(ProgramClasses::isLogging), timed, true);
  }

  /**
   * For ranks that are real threads, and so keep the JDK's clocks.
   *
   * @param ownsLogging whether SLF4J is the program's own too, and not this library's
   */
  public static ProgramClasses ofRealRanks(
      ClassLoader source, String entryClass, Predicate<String> ownInJars, boolean ownsLogging) {
    return new ProgramClasses(
        source, entryClass, ownInJars, name -> !ownsLogging && isLogging(name), false, false);
  }

  private ProgramClasses(
      ClassLoader source,
      String entryClass,
      Predicate<String> ownInJars,
      Predicate<String> shared,
      boolean timed,
      boolean simulated) {
    this.source = source;
    this.ownInJars = ownInJars;
    this.shared = shared;
    this.timed = timed;
    this.simulated = simulated;
    URL entry = find(entryClass);
    home = entry == null ? "" : rootOf(entry, entryClass);
    String self = ProgramClasses.class.getName();
    URL library = findInLibrary(self);
    shaded = library != null && rootOf(library, self).equals(home);
    rewriter =
        new Rewriter(
            source, simulated, timed ? name -> isLibrary(name) || isLogging(name) : _ -> false);
  }

  /** Those of the rank that the calling thread works for. */
  public static ProgramClasses ofCallingRank() {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    for (; loader != null; loader = loader.getParent()) {
      if (loader instanceof RankLoader own && own.classes != null) {
        return own.classes;
      }
    }
    throw new IllegalArgumentException("the calling thread's context class loader is no rank's");
  }

  /** Those of another program, under the same rules. */
  public ProgramClasses from(ClassLoader other, String entryClass) {
    return new ProgramClasses(other, entryClass, ownInJars, shared, timed, simulated);
  }

  public ClassLoader source() {
    return source;
  }

  /** A loader with fresh static fields. */
  public ClassLoader newLoader(RankSystem system) {
    return new RankLoader(this, source, system);
  }

  /** A context loader for one of the ranks that share a loader's classes. */
  public static ClassLoader newContext(ClassLoader shared, RankSystem system) {
    return new RankLoader(null, shared, system);
  }

  /** Whether a frame is the user's, as opposed to the JDK's or this library's. */
  public boolean isUsers(StackTraceElement frame) {
    String name = frame.getClassName();
    return !PLATFORM.matcher(name).matches()
        && !name.startsWith("org.junit.")
        && !name.startsWith("org.assertj.")
        && !isLogging(name)
        && (!LIBRARY.matcher(name).matches() || definition(name).isPresent());
  }

  private static boolean isLogging(String name) {
    return name.startsWith("org.slf4j.") || name.startsWith("ch.qos.logback.");
  }

  Optional<Definition> definition(String name) {
    return name.startsWith("java.")
        ? Optional.empty()
        : definitions.computeIfAbsent(name, this::read);
  }

  private Optional<Definition> read(String name) {
    if (StandIns.isDefinedByEachRank(name)) {
      return Optional.of(read(name, requireNonNull(findInLibrary(name)), false));
    }
    URL url = shared.test(name) || isLibrary(name) ? null : find(name);
    if (url == null || url.getProtocol().equals("jrt")) {
      return Optional.empty();
    }
    return rootOf(url, name).equals(home)
            || url.getProtocol().equals("file")
            || ownInJars.test(name)
        ? Optional.of(read(name, url, true))
        : Optional.empty();
  }

  private Definition read(String name, URL url, boolean rewrites) {
    try (InputStream in = url.openStream()) {
      String root = rootOf(url, name);
      ClassOrigin origin = originsByRoot.get(root);
      if (origin == null) {
        origin = ClassOrigin.of(url, root);
        originsByRoot.put(root, origin);
      }
      byte[] bytes = in.readAllBytes();
      boolean mayChange = rewrites && (timed || rewriter.mayHaveReplacedCalls(bytes));
      return new Definition(mayChange ? rewriter.rewrite(bytes) : bytes, origin);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the class " + name + " from " + url, e);
    }
  }

  /** A program may have classes of its own in the library's packages. */
  private boolean isLibrary(String name) {
    if (shaded) {
      return LIBRARY.matcher(name).matches() || JUNIT.matcher(name).matches();
    }
    if (!LIBRARY.matcher(name).matches()) {
      return false;
    }
    URL url = findInLibrary(name);
    return url != null && !rootOf(url, name).equals(home);
  }

  private @Nullable URL find(String name) {
    URL own = source instanceof URLClassLoader path ? path.findResource(fileOf(name)) : null;
    return own != null ? own : source.getResource(fileOf(name));
  }

  private static @Nullable URL findInLibrary(String name) {
    return ProgramClasses.class.getClassLoader().getResource(fileOf(name));
  }

  private static String fileOf(String name) {
    return name.replace('.', '/') + ".class";
  }
}
