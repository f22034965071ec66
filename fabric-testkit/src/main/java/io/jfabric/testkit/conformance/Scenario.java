package io.jfabric.testkit.conformance;

import static java.util.Objects.requireNonNull;

import io.jfabric.ErrorCode;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.internal.Text;
import io.jfabric.sim.Simulation;
import io.jfabric.sim.SimulationException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;

/** One {@code .scn} file. Immutable; runs may overlap, since each makes its own objects. */
public final class Scenario {
  private static final String SIMULATOR = "gni-sim";
  private static final int MAX_SIMULATED_RANKS = 8;
  private static final int MAX_FILE_BYTES = 16 << 20;
  private static final String SUFFIX = ".scn";
  private static final String BUNDLE = "io/jfabric/testkit/conformance/scenarios";

  private final String name;
  private final Script script;

  private Scenario(String name, String text) {
    this.name = name;
    this.script = Script.parse(name, text);
  }

  /** A scenario from its text. If that breaks the format, every run says where. */
  public static Scenario of(String name, String text) {
    return new Scenario(requireNonNull(name, "name"), requireNonNull(text, "text"));
  }

  /** The scenario in a file, or those of every {@code .scn} file under a folder, by name. */
  public static List<Scenario> read(Path fileOrFolder) throws IOException {
    List<Scenario> scenarios = new ArrayList<>();
    for (Path file : filesAt(fileOrFolder)) {
      scenarios.add(of(file.toString(), textOf(file)));
    }
    return List.copyOf(scenarios);
  }

  /** The scenarios that come with the testkit, by name. */
  public static List<Scenario> bundled() {
    try {
      Path home =
          Path.of(Scenario.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      if (Files.isDirectory(home)) {
        return bundledIn(home);
      }
      try (FileSystem jar = FileSystems.newFileSystem(home)) {
        return bundledIn(jar.getPath("/"));
      }
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException("cannot read the testkit's own scenarios", e);
    }
  }

  /** The name given, or the file's path. */
  public String name() {
    return name;
  }

  /**
   * Runs on a provider. On {@code gni-sim} the run has a simulation of its own, in virtual time and
   * with every fabric on another node.
   */
  public Verdict run(String provider) throws InterruptedException {
    if (provider.strip().equalsIgnoreCase(SIMULATOR)) {
      return run(Simulation.builder());
    }
    return run(Job.current(), hints -> Fabric.open(hints.toBuilder().provider(provider).build()));
  }

  /**
   * Runs in a new simulation with the builder's machine, seed and faults. This sets the builder's
   * ranks to one for each fabric, up to eight; rank 0 runs the scenario on all of them.
   */
  public Verdict run(Simulation.Builder builder) throws InterruptedException {
    int ranks = Math.clamp(script.fabrics(), 1, MAX_SIMULATED_RANKS);
    AtomicInteger opened = new AtomicInteger();
    try (Simulation simulation = builder.ranks(ranks).build()) {
      Function<Hints, Fabric> fabrics =
          hints -> simulation.openFabric(opened.getAndIncrement() % ranks, hints);
      return simulation
          .call(job -> job.rank() == 0 ? Optional.of(run(job, fabrics)) : Optional.<Verdict>empty())
          .getFirst()
          .orElseThrow();
    } catch (SimulationException e) {
      return Stop.failed(String.valueOf(e.getMessage())).at(name, 0);
    }
  }

  /**
   * Runs on the fabrics that a function opens, one for each endpoint or listener.
   *
   * @param job the source of time, sleep and threads
   * @param fabrics may add to the hints; throws {@link ErrorCode#ENODATA} if it cannot meet them
   */
  public Verdict run(Job job, Function<Hints, Fabric> fabrics) throws InterruptedException {
    return script.run(requireNonNull(job, "job"), requireNonNull(fabrics, "fabrics"));
  }

  @Override
  public String toString() {
    return name;
  }

  private static List<Scenario> bundledIn(Path root) throws IOException {
    List<Scenario> scenarios = new ArrayList<>();
    for (Path file : filesAt(root.resolve(BUNDLE))) {
      scenarios.add(of(String.valueOf(file.getFileName()), textOf(file)));
    }
    return List.copyOf(scenarios);
  }

  private static List<Path> filesAt(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> tree = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      return tree.filter(
              file ->
                  file.toString().toLowerCase(Locale.ROOT).endsWith(SUFFIX)
                      && !Files.isDirectory(file))
          .sorted()
          .toList();
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static String textOf(Path file) throws IOException {
    return new String(Text.readBytes(file, MAX_FILE_BYTES, "a scenario"), StandardCharsets.UTF_8);
  }
}
