package io.jfabric.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import mpi.MPI;

/**
 * Runs commands as a user would, with temporary files, shared memory and reservations in one
 * folder.
 */
final class Shell implements AutoCloseable {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  static final String FABRIC = ROOT.resolve("fabric").toString();
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();
  static final String CLASS_PATH = System.getProperty("java.class.path");
  static final String MPI_CLASSES =
      Path.of(URI.create(MPI.class.getProtectionDomain().getCodeSource().getLocation().toString()))
          .toString();

  /** They lie as those of fabric-mpi do, in the module beside it. */
  static final String MPJ_CLASSES = MPI_CLASSES.replaceAll("(/|/fabric-)mpi(?=[-/])", "$1mpj");

  static final String NEIGHBOURS = ROOT.resolve("examples/Neighbours.java").toString();
  static final Path SCRIPTS = Path.of("src/test/scripts").toAbsolutePath();
  static final String RANKS = Ranks.class.getName();
  static final String MPI_RANKS = MpiRanks.class.getName();

  /** Debian's is Open MPI 4. The variable MPIRUN names another. */
  static final String MPIRUN = System.getenv().getOrDefault("MPIRUN", "mpirun.openmpi");

  private static final String PATH = System.getenv("PATH") + ":/usr/sbin:/sbin";
  private static final long PATIENCE_SECONDS = 150;

  final Map<String, String> environment = new HashMap<>();
  private final Path folder;
  private final Path scratch;
  private final List<ProcessHandle> started = new ArrayList<>();

  record Result(int exitCode, String out, String err) {
    Result succeeded() {
      assertThat(exitCode).as("the exit code of %s", this).isZero();
      return this;
    }

    Result failed() {
      assertThat(exitCode).as("the exit code of %s", this).isNotZero();
      return this;
    }

    List<String> lines() {
      return out.lines().toList();
    }
  }

  record Running(Process process, Path out, Path err) {
    Result finish() throws Exception {
      boolean ended = process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS);
      Result result =
          new Result(
              ended ? process.exitValue() : -1, Files.readString(out), Files.readString(err));
      assertThat(ended).as("the end of %s", result).isTrue();
      return result;
    }

    List<String> awaitLines(int count) throws Exception {
      await(() -> Files.readAllLines(out).size() >= count || !process.isAlive());
      assertThat(Files.readAllLines(out)).as(Files.readString(err)).hasSize(count);
      return Files.readAllLines(out);
    }
  }

  Shell(Path folder) throws IOException {
    this.folder = folder;
    scratch = Files.createDirectory(folder.resolve("tmp"));
    environment.put("PATH", PATH);
    environment.put("XDG_CACHE_HOME", folder.resolve("cache").toString());
    environment.put("OMPI_ALLOW_RUN_AS_ROOT", "1");
    environment.put("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
    environment.put("FABRIC_CLI_CLASS_PATH", CLASS_PATH);
    environment.put("FABRIC_MPJ_CLASS_PATH", MPJ_CLASSES);
    environment.put("FABRIC_JAVA_HOME", System.getProperty("java.home"));
    environment.put("FABRIC_SHM_DIRECTORY", scratch.toString());
    environment.put("FABRIC_RESERVATIONS_DIRECTORY", scratch.resolve("reservations").toString());
    environment.put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + scratch);
  }

  /** Skips the test where a program is missing, except in CI. */
  static void needs(String... programs) {
    for (String program : programs) {
      require(
          Stream.of(PATH.split(":"))
              .anyMatch(directory -> Files.isExecutable(Path.of(directory).resolve(program))),
          program + " is not installed; .ci/run installs it");
    }
  }

  static void needsNamespaces() throws Exception {
    needs("unshare", "ip");
    Process probe = new ProcessBuilder("unshare", "--net", "--uts", "--mount", "true").start();
    require(probe.waitFor() == 0, "making namespaces needs root");
  }

  static void await(Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      assertThat(Duration.ofNanos(System.nanoTime() - start))
          .isLessThan(Duration.ofSeconds(PATIENCE_SECONDS));
      Thread.sleep(20);
    }
  }

  Result fabric(String... arguments) throws Exception {
    return run(Stream.concat(Stream.of(FABRIC), Stream.of(arguments)).toArray(String[]::new));
  }

  Result run(String... command) throws Exception {
    return start("", command).finish();
  }

  /** Runs a command beside a one-node Slurm cluster of its own. */
  Result runInSlurm(String... command) throws Exception {
    needsNamespaces();
    return run(concat(List.of("unshare", "--net", "--uts"), inSlurm(command)));
  }

  /** Runs a command on the host east, beside the host west. */
  Result runOnTwoHosts(String... command) throws Exception {
    needsNamespaces();
    needs("ssh", "sshd");
    String script = SCRIPTS.resolve("on-two-hosts").toString();
    return run(
        concat(
            List.of("unshare", "--net", "--mount-proc", "--pid", "--kill-child", script), command));
  }

  String[] inSlurm(String... command) throws IOException {
    needs("slurmctld", "slurmd", "srun", "munged");
    String state = Files.createTempDirectory(folder, "slurm").toString();
    return concat(List.of(SCRIPTS.resolve("in-slurm").toString(), state), command);
  }

  static String[] concat(List<String> first, String... rest) {
    return Stream.concat(first.stream(), Stream.of(rest)).toArray(String[]::new);
  }

  Running start(String input, String... command) throws IOException {
    Path out = Files.createTempFile(folder, "out", "");
    Path err = Files.createTempFile(folder, "err", "");
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("(FABRIC|SLURM|PMI|PMIX|OMPI)_.*|CLASSPATH"));
    builder.environment().putAll(environment);
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    started.add(process.toHandle());
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(StandardCharsets.UTF_8));
    }
    return new Running(process, out, err);
  }

  Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  List<Path> leftovers() throws IOException {
    try (Stream<Path> files = Files.walk(scratch)) {
      return files.skip(1).toList();
    }
  }

  @Override
  public void close() {
    for (ProcessHandle process : started) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }

  private static void require(boolean condition, String reason) {
    if (!condition) {
      assertThat(System.getenv("CI"))
          .as("CI must not skip a test, but %s", reason)
          .isNotEqualTo("true");
      System.err.println("Skipping a test: " + reason);
    }
    assumeTrue(condition, reason);
  }
}
