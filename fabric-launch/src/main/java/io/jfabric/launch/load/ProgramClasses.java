package io.jfabric.launch.load;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The classes that belong to a program, read and rewritten once for all ranks. Thread-safe. */
public final class ProgramClasses {
  private static final Pattern LIBRARY =
      Pattern.compile("(io\\.jfabric|mpi|org\\.slf4j|ch\\.qos\\.logback)\\..*");
  private static final Pattern JUNIT = Pattern.compile("org\\.(junit|opentest4j)\\..*");
  private static final Pattern PLATFORM = Pattern.compile("(java|jdk|sun|com\\.sun)\\..*");

  @SuppressWarnings("ArrayRecordComponent") // Never compared, and read only by defineClass.
  record Definition(byte[] bytes, ProtectionDomain domain) {}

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
    this(source, entryClass, ownInJars, shared, timed, true);
  }

  /** For ranks that are real threads, and so keep the JDK's clocks. */
  public static ProgramClasses ofRealRanks(ClassLoader source, String entryClass) {
    return new ProgramClasses(source, entryClass, _ -> true, _ -> false, false, false);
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
    URL library = ProgramClasses.class.getClassLoader().getResource(fileOf(self));
    shaded = library != null && rootOf(library, self).equals(home);
    rewriter = new Rewriter(source, simulated, timed ? this::isLibrary : _ -> false);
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
        && (!LIBRARY.matcher(name).matches() || definition(name).isPresent());
  }

  Optional<Definition> definition(String name) {
    return name.startsWith("java.")
        ? Optional.empty()
        : definitions.computeIfAbsent(name, this::read);
  }

  private Optional<Definition> read(String name) {
    URL url = shared.test(name) || isLibrary(name) ? null : find(name);
    if (url == null || url.getProtocol().equals("jrt")) {
      return Optional.empty();
    }
    String root = rootOf(url, name);
    if (!root.equals(home) && !url.getProtocol().equals("file") && !ownInJars.test(name)) {
      return Optional.empty();
    }
    try (InputStream in = url.openStream()) {
      // Only its own loader can read the URLs of a class that "java App.java" has compiled.
      URL location =
          root.matches("(jar|file):.*")
              ? URI.create(root.replaceFirst("^jar:(.*)!/$", "$1")).toURL()
              : null;
      var domain = new ProtectionDomain(new CodeSource(location, (CodeSigner[]) null), null);
      byte[] bytes = in.readAllBytes();
      boolean unchanged = !timed && !rewriter.mayHaveReplacedCalls(bytes);
      return Optional.of(new Definition(unchanged ? bytes : rewriter.rewrite(bytes), domain));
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
    URL url = ProgramClasses.class.getClassLoader().getResource(fileOf(name));
    return url != null && !rootOf(url, name).equals(home);
  }

  private @Nullable URL find(String name) {
    URL own = source instanceof URLClassLoader path ? path.findResource(fileOf(name)) : null;
    return own != null ? own : source.getResource(fileOf(name));
  }

  /** Counts the folders, since the URL spells the class's name in its own way. */
  private static String rootOf(URL url, String name) {
    String text = url.toString();
    int end = text.length();
    for (int folders = name.split("\\.", -1).length; folders > 0 && end > 0; folders--) {
      end = text.lastIndexOf('/', end - 1);
    }
    return text.substring(0, end + 1);
  }

  private static String fileOf(String name) {
    return name.replace('.', '/') + ".class";
  }
}
