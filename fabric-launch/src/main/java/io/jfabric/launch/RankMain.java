package io.jfabric.launch;

import io.jfabric.FabricException;
import io.jfabric.Job;
import io.jfabric.launch.cores.Pinning;
import io.jfabric.launch.host.RankCommand;
import io.jfabric.reserve.Reservations;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a rank's JVM starts with. It joins the job before the program runs, so that the program's
 * failure ends the job and the launcher's death ends the program, even one that never asks for its
 * job.
 */
final class RankMain {
  /** The file to read as standard input; empty for no input. */
  static final String INPUT = "fabric.rank.input";

  /** The jar that was compiled for this rank alone. */
  static final String OWN_JAR = "fabric.rank.jar";

  private RankMain() {}

  /**
   * Without what was compiled for the program, of which each host has a copy.
   *
   * @param cache for ranks on this host, if there is one that suits them
   */
  static RankCommand command(
      Program program, List<String> jvmOptions, List<String> arguments, Optional<AotCache> cache)
      throws IOException {
    List<String> words = new ArrayList<>(List.of(RankMain.class.getName(), program.mainClass()));
    words.addAll(arguments);
    List<Path> classPath =
        new ArrayList<>(cache.isPresent() ? program.classPath() : program.wholeClassPath());
    program.compiledJar().ifPresent(classPath::remove);
    List<String> options = new ArrayList<>(cache.map(AotCache::jvmOptions).orElse(List.of()));
    options.addAll(jvmOptions);
    options.addAll(program.api().jvmOptions());
    return new RankCommand(
        options,
        RankCommand.joined(cache.map(AotCache::library).orElse(List.of())),
        RankCommand.joined(classPath),
        words);
  }

  /** Takes the main class, then its arguments. */
  public static void main(String[] args) throws Throwable {
    MainMethod program;
    try {
      keepCompiledJar(args[0]);
      prepare();
      program = MainMethod.load(args[0], ClassLoader.getSystemClassLoader());
    } catch (FabricException | IllegalArgumentException | IOException e) {
      System.err.println("fabric: " + e.getMessage());
      System.exit(1);
      return;
    }
    try {
      program.run(List.of(args).subList(1, args.length));
    } catch (Throwable e) {
      // The program may have replaced the handler that would abort the job.
      Job.current().afterLastThread(null);
      throw e;
    }
  }

  private static void keepCompiledJar(String mainClass) throws IOException {
    String ownJar = System.getProperty(OWN_JAR);
    if (ownJar != null) {
      CompiledJar.keep(ownJar, mainClass);
      Files.deleteIfExists(Path.of(ownJar));
    }
    for (String file :
        System.getProperty(RankCommand.LAUNCHER_FILES, "").split(File.pathSeparator, -1)) {
      if (file.endsWith(".jar")) {
        CompiledJar.keep(file, mainClass);
      }
    }
  }

  private static void prepare() throws IOException, InterruptedException {
    Long launcher = Long.getLong(RankCommand.LAUNCHER);
    if (launcher != null) {
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> cleanUpIfOrphaned(launcher), "fabric-orphan"));
    }
    Job job = Job.current();
    String input = System.getProperty(INPUT);
    if (input != null) {
      System.setIn(
          input.isEmpty()
              ? InputStream.nullInputStream()
              : new BufferedInputStream(new FileInputStream(input)));
    }
    String cpus = System.getProperty(RankCommand.CPUS);
    if (cpus != null) {
      try {
        Pinning.pinCurrentThread(cpus);
      } catch (IOException e) {
        System.err.println("fabric: rank " + job.rank() + " runs unpinned: " + e.getMessage());
      }
    }
  }

  private static void cleanUpIfOrphaned(long launcher) {
    if (ProcessHandle.current().parent().filter(parent -> parent.pid() == launcher).isPresent()) {
      return;
    }
    try {
      for (String file :
          System.getProperty(RankCommand.LAUNCHER_FILES).split(File.pathSeparator, -1)) {
        Files.deleteIfExists(Path.of(file));
      }
      ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
      var _ = Reservations.ofHost().holdings(); // Drops those of the dead.
    } catch (IOException | FabricException _) {
      // Nobody is left to tell.
    }
  }
}
