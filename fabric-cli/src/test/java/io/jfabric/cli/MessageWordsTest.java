package io.jfabric.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Messages are put together from clauses, so a pronoun in one has no certain meaning. */
class MessageWordsTest {
  private static final Pattern CLAUSE_ABOUT_IT =
      Pattern.compile("^[^*/]*?\"([^\"]*: )?[Ii]t [a-z]");
  private static final Pattern PRODUCT =
      Pattern.compile(
          "fabric-(?!bench|hardening|test-support)[a-z-]+/src/main/(?!.*/(soak/|FaultScript)).*\\.java");

  @Test
  void noClauseOfAMessageHasItAsItsSubject() throws IOException {
    Path root = Path.of("..");
    List<Path> sources = new ArrayList<>();
    try (Stream<Path> modules = Files.list(root)) {
      for (Path folder :
          modules.map(module -> module.resolve("src/main")).filter(Files::isDirectory).toList()) {
        try (Stream<Path> files = Files.walk(folder)) {
          files
              .filter(file -> PRODUCT.matcher(root.relativize(file).toString()).matches())
              .forEach(sources::add);
        }
      }
    }
    List<String> found = new ArrayList<>();
    for (Path source : sources) {
      Files.readAllLines(source).stream()
          .filter(CLAUSE_ABOUT_IT.asPredicate())
          .forEach(line -> found.add(source.getFileName() + ": " + line.strip()));
    }

    assertThat(sources).isNotEmpty();
    assertThat(found).isEmpty();
  }
}
