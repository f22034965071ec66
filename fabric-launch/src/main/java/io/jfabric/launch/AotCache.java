package io.jfabric.launch;

import io.jfabric.launch.host.RankCommand;
import io.jfabric.log.Loggers;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The JDK's ahead-of-time cache of this library's classes and method profiles. A cache that is
 * missing, stale or damaged, or that cannot be written, only costs speed. Safe across processes.
 */
public final class AotCache {
  /** The file, which the script names since it starts the command's own JVM with it. */
  private static final String PROPERTY = "fabric.aot.cache";

  /** A program that brings one of these needs its own copy to come before the library's. */
  private static final List<String> SHADOWED =
      List.of(
          "io/jfabric/Fabric.class",
          "mpi/MPI.class",
          "META-INF/services/io.jfabric.FabricProvider",
          "META-INF/services/io.jfabric.JobProvider",
          "org/slf4j/Logger.class",
          "ch/qos/logback/core/Context.class",
          "picocli/CommandLine.class");

  /** Options that choose a cache of the user's own, or that the JVM refuses beside one. */
  private static final Pattern CONFLICTING_OPTION =
      Pattern.compile("AOT|Shared[A-LN-Z]|-Xshare|ArchiveClasses|(^| )@|VMOptionsFile");

  private final Path file;
  private final List<Path> library;
  private final Use use;
  private final AotKey key;

  /**
   * Which JVMs start from a cache. Each kind has its own, since a JVM loads every class of its
   * cache before it starts, and is optimised by the profiles of all that training did.
   */
  public enum Use {
    RANKS(""),
    /** The command, where it only starts ranks. */
    LAUNCHER("-launcher"),
    THREADS("-threads"),
    /** With compact object headers, which a JVM and its cache must agree on. */
    SIMULATIONS("-sim");

    private final String suffix;

    Use(String suffix) {
      this.suffix = suffix;
    }
  }

  /** Records a run of the library with the given JVM options. */
  public interface Training {
    /** Returns whether the run succeeded. */
    boolean run(List<String> jvmOptions) throws IOException, InterruptedException;
  }

  AotCache(Path file, List<Path> library) {
    this(file, library, Use.RANKS);
  }

  private AotCache(Path file, List<Path> library, Use use) {
    this.use = use;
    this.file = file;
    this.library = library;
    key = new AotKey(file, library);
  }

  /** A cache of this JVM's library, if the script has named one. */
  public static Optional<AotCache> ofThisJvm(Use use) throws IOException {
    String name = System.getProperty(PROPERTY);
    return name == null
        ? Optional.empty()
        : Optional.of(new AotCache(Path.of(name + use.suffix), ClassPaths.library(List.of()), use));
  }

  /** The ranks' cache for an API. One holds the classes of one class path, so each has its own. */
  public static Optional<AotCache> ofThisJvm(MpiApi api) throws IOException {
    Optional<AotCache> plain = ofThisJvm(Use.RANKS);
    return plain.isEmpty() || api == MpiApi.MPI
        ? plain
        : Optional.of(new AotCache(plain.get().sibling("-mpj"), api.library(List.of())));
  }

  /** Whether a JVM with these options of the user's must go without a cache. */
  public static boolean conflictsWith(String jvmOptions) {
    return CONFLICTING_OPTION.matcher(jvmOptions).find();
  }

  /**
   * Runs a class of the library in a JVM of its own, in silence, and returns whether it succeeded.
   */
  public boolean runJava(List<String> jvmOptions, List<String> classAndArguments)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(List.of(RankCommand.java(), "-XX:+PerfDisableSharedMem"));
    if (use == Use.SIMULATIONS) {
      command.add("-XX:+UseCompactObjectHeaders");
    }
    // The command then looks for its caches as in any run, and finds this one being built.
    Optional.ofNullable(System.getProperty(PROPERTY))
        .ifPresent(name -> command.add("-D" + PROPERTY + "=" + name));
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", RankCommand.joined(library)));
    command.addAll(classAndArguments);
    Process java =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(Redirect.DISCARD)
            .start();
    try {
      return java.waitFor() == 0;
    } finally {
      java.destroyForcibly();
    }
  }

  /** This JVM's cache, if it suits ranks of a program with these options and variables. */
  static Optional<AotCache> forRanks(
      Program program, List<String> jvmOptions, Map<String, String> environment)
      throws IOException {
    Optional<AotCache> cache = ofThisJvm(program.api());
    return cache.isPresent()
            && cache
                .get()
                .suits(program.classPath(), RankCommand.allOptions(jvmOptions, environment))
        ? cache
        : Optional.empty();
  }

  /** The class path that a JVM's must start with. */
  List<Path> library() {
    return library;
  }

  /** Whether a rank can use the cache, and so have the library before the program's entries. */
  boolean suits(List<Path> programEntries, String jvmOptions) throws IOException {
    return !conflictsWith(jvmOptions)
        && !ClassPaths.hasAny(programEntries, SHADOWED)
        && !ClassPaths.bringsLogger(programEntries)
        && key.isIntact();
  }

  /** For a cache that {@link #suits}. The JVM checks it against its own build, and says nothing. */
  List<String> jvmOptions() {
    List<String> options =
        new ArrayList<>(List.of("-XX:AOTCache=" + file, "-Xlog:aot*=off,cds*=off"));
    options.addAll(CompilerOptions.ofRank());
    return options;
  }

  /**
   * Builds the cache, unless that has been tried for these jars or another process is at it.
   *
   * @param onStart runs if there is work to do, which takes some seconds
   */
  public void buildIfStale(Training training, Runnable onStart) throws InterruptedException {
    // A JVM that has refused its cache shares no classes. Only then is a checksum worth its time.
    if (!System.getProperty("java.vm.info", "").contains("sharing")) {
      var _ = key.isIntact();
    }
    // The JDK caches no classes from folders.
    if (!library.stream().allMatch(Files::isRegularFile) || key.isCurrent()) {
      return;
    }
    Path folder = file.resolveSibling("");
    try {
      PrivateFiles.createFolder(folder);
      if (!PrivateFiles.isPrivate(folder)) {
        return;
      }
      try (FileChannel lock =
          FileChannel.open(sibling(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        if (lock.tryLock() != null && !key.isCurrent()) {
          onStart.run();
          build(training);
        }
      }
    } catch (IOException | UnsupportedOperationException e) {
      Loggers.of(AotCache.class).debug("cannot build {}", file, e);
    }
  }

  private void build(Training training) throws IOException, InterruptedException {
    String inputs = key.inputs();
    Path work = sibling(".new");
    PrivateFiles.createFolder(work);
    try {
      Files.deleteIfExists(file);
      Path made = work.resolve("cache");
      List<String> options = CompilerOptions.ofTraining(use);
      // Each JVM of the run writes a record of its own, and any one will do.
      options.addAll(
          List.of("-XX:AOTMode=record", "-XX:AOTConfiguration=" + work.resolve("record-%p")));
      if (training.run(options) && assemble(work, made)) {
        Files.setPosixFilePermissions(made, PosixFilePermissions.fromString("r--------"));
        Files.move(made, file, StandardCopyOption.ATOMIC_MOVE);
      }
      // Even after a failure, or every job would pay for another try.
      key.store(inputs);
    } finally {
      for (Path left : entriesOf(work, "*")) {
        Files.deleteIfExists(left);
      }
      Files.deleteIfExists(work);
    }
  }

  private boolean assemble(Path work, Path made) throws IOException, InterruptedException {
    List<Path> records = entriesOf(work, "record-*");
    return !records.isEmpty()
        && runJava(
            List.of(
                "-XX:+UseG1GC",
                "-XX:AOTMode=create",
                "-XX:AOTConfiguration=" + records.getFirst(),
                "-XX:AOTCache=" + made),
            List.of())
        && Files.exists(made);
  }

  private Path sibling(String suffix) {
    return file.resolveSibling(file.getFileName() + suffix);
  }

  private static List<Path> entriesOf(Path folder, String glob) throws IOException {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> found = Files.newDirectoryStream(folder, glob)) {
      found.forEach(entries::add);
    }
    return entries;
  }
}
