package io.jfabric.cli.provider;

import static java.util.Objects.requireNonNull;

import io.jfabric.testkit.conformance.Scenario;
import io.jfabric.testkit.conformance.Verdict;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code fabric conform}. */
@Command(name = "conform", description = "Checks a provider against conformance scenarios.")
public final class ConformCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = "--provider",
      paramLabel = "P",
      converter = ProviderName.class,
      description = "The provider to check (default: gni-sim).")
  private String provider = "gni-sim";

  @Parameters(
      paramLabel = "FILE",
      description =
          "Scenario files, or folders of .scn files (default: the scenarios that come with jfabric).")
  private List<Path> paths = new ArrayList<>();

  public ConformCommand() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Scenario> scenarios = paths.isEmpty() ? Scenario.bundled() : read(paths);
    PrintWriter out = requireNonNull(spec).commandLine().getOut();
    int passed = 0;
    for (Scenario scenario : scenarios) {
      Verdict verdict = scenario.run(provider);
      passed += verdict.passed() ? 1 : 0;
      // A name or a quoted line may hold anything, and must neither break the line nor drive the
      // terminal.
      out.println(label(verdict) + " " + verdict.toString().replaceAll("\\p{Cntrl}", "?"));
      out.flush();
    }
    out.println("passed " + passed + " of " + scenarios.size());
    return passed == scenarios.size() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private static List<Scenario> read(List<Path> paths) throws IOException {
    List<Scenario> scenarios = new ArrayList<>();
    for (Path path : paths) {
      if (!Files.exists(path)) {
        throw new IllegalArgumentException("there is no file or folder " + path);
      }
      List<Scenario> found = Scenario.read(path);
      if (found.isEmpty()) {
        throw new IllegalArgumentException("the folder " + path + " holds no .scn file");
      }
      scenarios.addAll(found);
    }
    return scenarios;
  }

  private static String label(Verdict verdict) {
    return switch (verdict.outcome()) {
      case PASSED -> "PASS";
      case FAILED -> "FAIL";
      case MALFORMED -> "MALFORMED";
      case UNSUPPORTED -> "UNSUPPORTED";
    };
  }
}
