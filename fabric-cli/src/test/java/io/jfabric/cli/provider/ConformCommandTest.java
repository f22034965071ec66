package io.jfabric.cli.provider;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConformCommandTest {
  private static final String OPENING = "use rdm msg\nendpoint a\nstart\n";

  @TempDir Path folder;

  @Test
  void eachScenarioGetsALineAndOneThatDoesNotPassFailsTheCommand() throws IOException {
    Path passing = Files.writeString(folder.resolve("a good one.scn"), OPENING);
    Path failing = Files.writeString(folder.resolve("b.scn"), OPENING + "close a => EBUSY\n");
    Path malformed = Files.writeString(folder.resolve("c.scn"), OPENING + "\n\u001bdance\n");

    Invocation run =
        Invocation.of("conform", "--provider", "shm", folder.toString(), passing.toString());

    assertThat(run.out())
        .containsExactly(
            "PASS " + passing,
            "FAIL " + failing + ":4: close gave 0, expected EBUSY",
            "MALFORMED " + malformed + ":5: unknown command '?dance'",
            "PASS " + passing,
            "passed 2 of 4");
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void aFolderIsSearchedWhateverTheCaseOfItsSuffixes() throws IOException {
    Files.writeString(folder.resolve("a.scn"), OPENING);
    Files.writeString(folder.resolve("B.SCN"), OPENING + "close a => EBUSY\n");

    assertThat(Invocation.of("conform", folder.toString()).out()).endsWith("passed 1 of 2");
  }

  @Test
  void withNoFileTheBundledScenariosRun() {
    List<String> out = Invocation.output("conform");

    assertThat(out)
        .contains("PASS msg-basic.scn")
        .endsWith("passed " + (out.size() - 1) + " of " + (out.size() - 1));
  }

  @Test
  void aPathWithoutScenariosIsBadUsage() {
    for (Path path : List.of(folder, folder.resolve("absent.scn"))) {
      Invocation run = Invocation.of("conform", path.toString());

      assertThat(run.exitCode()).isEqualTo(2);
      assertThat(run.err()).contains(path.toString());
    }
  }
}
