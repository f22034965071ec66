package io.jfabric.cli.launch;

import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.QueryResult;
import io.jfabric.Setting;
import io.jfabric.launch.ClassPaths;
import io.jfabric.launch.MpiApi;
import io.jfabric.launch.Program;
import io.jfabric.launch.SourceCache;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * {@code PROGRAM [ARG...]} and its options, as a {@link Mixin}. Whatever follows PROGRAM is the
 * program's.
 */
public final class ProgramOptions {
  private static final List<String> BUILT_IN = List.of("auto", "shm", "tcp", "local");

  @Option(
      names = {"-cp", "-classpath", "--class-path"},
      paramLabel = "PATH",
      description = "The program's class path (default: CLASSPATH). jfabric is added to it.")
  private String classPath = System.getenv().getOrDefault("CLASSPATH", "");

  @Option(
      names = "-J",
      paramLabel = "OPTION",
      description = "An option for the JVM, as in -J-Xmx2g.")
  private List<String> jvmOptions = new ArrayList<>();

  @Option(
      names = "--api",
      paramLabel = "API",
      description = "mpi for Open MPI's bindings (the default), or mpj for MPJ Express's API.")
  private String api = "mpi";

  @Parameters(
      index = "0",
      paramLabel = "PROGRAM",
      description = "A .java file, a jar, or a main class.")
  private String program = "";

  @Parameters(index = "1..*", paramLabel = "ARG", description = "The program's arguments.")
  private List<String> arguments = new ArrayList<>();

  public ProgramOptions() {}

  @Spec(Spec.Target.MIXEE)
  void stopAtProgram(CommandSpec command) {
    command.parser().stopAtPositional(true);
  }

  /** Finds the program, and compiles it if it is source. */
  public Program resolve() throws IOException {
    return resolve(SourceCache.ofUser());
  }

  Program resolve(SourceCache cache) throws IOException {
    return Program.resolve(
        program,
        classPath.isEmpty() ? List.of() : ClassPaths.parse(classPath),
        jvmOptions,
        cache,
        api());
  }

  MpiApi api() {
    return MpiApi.named(api);
  }

  /** Takes what is the program's from a line that picocli need not read. */
  public void take(PlainLine line) {
    classPath = line.options().getOrDefault("-cp", classPath);
    api = line.options().getOrDefault("--api", api);
    jvmOptions = line.jvmOptions();
    program = line.program();
    arguments = line.arguments();
  }

  public List<String> arguments() {
    return arguments;
  }

  /** The options given by {@code -J}, and those that select the API and the provider, if any. */
  public List<String> jvmOptions(@Nullable String provider) {
    List<String> options = new ArrayList<>(jvmOptions);
    if (!options.isEmpty() && !options.getFirst().matches("[-@].*")) {
      throw new IllegalArgumentException(
          "-J takes a JVM option, as in -J-Xmx2g, not \"" + options.getFirst() + "\"");
    }
    if ("local".equalsIgnoreCase(provider)) {
      throw new IllegalArgumentException(
          "the provider local joins only the ranks of one JVM: add --threads to fabric run, or choose auto, shm or tcp");
    } else if (provider != null) {
      options.add("-D" + Setting.PROVIDER.property() + "=" + checked(provider));
    }
    options.addAll(api().jvmOptions());
    return options;
  }

  /** The program as the user named it, ready to be pasted into a shell. */
  String asTyped() {
    return Stream.of(
            classPath.isEmpty() ? Stream.<String>empty() : Stream.of("-cp", classPath),
            api() == MpiApi.MPI ? Stream.<String>empty() : Stream.of("--api", api),
            jvmOptions.stream().map(option -> "-J" + option),
            Stream.of(program),
            arguments.stream())
        .flatMap(words -> words)
        .map(word -> word.matches("[\\w./:=,+@-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
        .collect(Collectors.joining(" "));
  }

  /** The name in lower case, if ranks that are not simulated can use that provider. */
  String checked(String name) {
    String provider = name.toLowerCase(Locale.ROOT);
    if (provider.equals("gni-sim")) {
      throw new IllegalArgumentException(
          "ranks in separate processes cannot share the simulator: choose auto, shm or tcp, or use fabric sim");
    }
    if (BUILT_IN.contains(provider)) {
      return provider; // Asking would load every provider into the launcher.
    }
    QueryResult answer = Fabric.query(Hints.builder().provider(provider).build());
    // A program with a class path or a jar of its own may bring a provider too.
    if (answer.matches().isEmpty()
        && classPath.isEmpty()
        && program.toLowerCase(Locale.ROOT).endsWith(".java")) {
      throw new IllegalArgumentException(String.join("; ", answer.reasons()));
    }
    return provider;
  }
}
