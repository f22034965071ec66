package io.jfabric.launch;

import io.jfabric.Job;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The two artifacts that have a package {@code mpi}. The command itself uses {@code fabric-mpi}, so
 * {@code fabric-mpj} goes before it on a rank's class path, and a property says that this is meant.
 */
public enum MpiApi {
  MPI("Open MPI's bindings", "io/jfabric/mpi/openmpi/OpenMpiBinding.class"),
  MPJ("MPJ Express (mpiJava 1.2)", "io/jfabric/mpj/MpjBinding.class");

  /** The MPI engine reads it too. */
  private static final String PROPERTY = "fabric.rank.api";

  private static final String MPJ_PATH_VARIABLE = "FABRIC_MPJ_CLASS_PATH";

  private final String title;
  private final String marker;

  MpiApi(String title, String marker) {
    this.title = title;
    this.marker = marker;
  }

  /** Reads the value of {@code --api}. */
  public static MpiApi named(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "mpi" -> MPI;
      case "mpj" -> MPJ;
      default ->
          throw new IllegalArgumentException(
              "there is no API \"" + name + "\": give --api mpi or --api mpj");
    };
  }

  /** The API that this JVM was started for. */
  public static MpiApi ofThisJvm() {
    return System.getProperty(PROPERTY) == null ? MPI : MPJ;
  }

  /** The API that a JVM with these options is started for. */
  public static MpiApi chosenBy(List<String> jvmOptions) {
    return jvmOptions.containsAll(MPJ.jvmOptions()) ? MPJ : MPI;
  }

  /** What a JVM needs besides {@link #leadingEntries}. */
  public List<String> jvmOptions() {
    return this == MPI ? List.of() : List.of("-D" + PROPERTY + "=mpj");
  }

  /** What goes before the library on a class path. */
  public List<Path> leadingEntries() throws IOException {
    if (this == MPI) {
      return List.of();
    }
    String place = System.getenv(MPJ_PATH_VARIABLE);
    if (place == null) {
      String ownJar = MpiApi.class.getProtectionDomain().getCodeSource().getLocation().toString();
      place = Path.of(URI.create(ownJar)).resolveSibling("mpj").resolve("*").toString();
    }
    List<Path> entries = ClassPaths.parse(place);
    if (!ClassPaths.hasAny(entries, List.of(marker))) {
      throw new IOException(
          "--api mpj needs fabric-mpj, which is not in "
              + place
              + ": set "
              + MPJ_PATH_VARIABLE
              + " to its jar");
    }
    return entries;
  }

  /** The arguments of the calling rank's main method. MPJ Express puts three before the user's. */
  public List<String> mainArguments(List<String> usersArguments) {
    if (this == MPI) {
      return usersArguments;
    }
    Job job = Job.current();
    List<String> all = new ArrayList<>(List.of("" + job.rank(), "" + job.size(), "smpdev"));
    all.addAll(usersArguments);
    return all;
  }

  /** This JVM's library, with this API first. */
  List<Path> library(List<Path> userEntries) throws IOException {
    List<Path> entries = new ArrayList<>(ClassPaths.library(userEntries));
    List<Path> leading = leadingEntries();
    entries.removeAll(leading);
    entries.addAll(0, leading);
    return entries;
  }

  /** Without the other API, whose {@code mpi.File} would clash with {@code java.io.File}. */
  List<Path> libraryToCompileWith(List<Path> userEntries) throws IOException {
    List<Path> entries = new ArrayList<>();
    for (Path entry : library(userEntries)) {
      if (this == MPI || !ClassPaths.hasAny(List.of(entry), List.of(MPI.marker))) {
        entries.add(entry);
      }
    }
    return entries;
  }

  /** Refuses a program whose own entries would come before {@code fabric-mpj} and hide it. */
  void checkNotHiddenBy(List<Path> userEntries) throws IOException {
    for (Path entry : this == MPI ? List.<Path>of() : userEntries) {
      if (ClassPaths.hasAny(List.of(entry), List.of("mpi/MPI.class"))
          && !ClassPaths.hasAny(List.of(entry), List.of(marker))) {
        throw new IllegalArgumentException(
            entry
                + " brings another package mpi, which would hide that of --api mpj: take it off the class path");
      }
    }
  }

  MpiApi other() {
    return this == MPI ? MPJ : MPI;
  }

  /** Tells the user of the other API. */
  String advice() {
    return "written for " + title + (this == MPJ ? ": add --api mpj" : ": drop --api mpj");
  }

  /** What to tell the user, if a class or member of the package {@code mpi} did not link. */
  static Optional<String> adviceOn(Throwable thrown) {
    Throwable cause = thrown instanceof ExceptionInInitializerError ? thrown.getCause() : thrown;
    return cause instanceof LinkageError
            && Pattern.compile("(?<![\\w./])mpi[./][A-Z]").matcher("" + cause.getMessage()).find()
        ? Optional.of("the program may be " + ofThisJvm().other().advice())
        : Optional.empty();
  }
}
