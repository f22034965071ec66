package io.jfabric.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the manual to the files, the code and the messages that it quotes. */
class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final Path README = ROOT.resolve("README.md");

  static List<Path> pages() {
    return Stream.concat(Stream.of(README), files(ROOT.resolve("docs"), ".md")).toList();
  }

  /** A comment of the form {@code <!-- from FILE -->} ties the snippet below it to that file. */
  @ParameterizedTest
  @MethodSource("pages")
  void snippetsAreTakenFromCompiledFiles(Path page) {
    List<MatchResult> snippets = find("(?s)<!-- from (\\S+) -->\\n```\\w*\\n(.*?)```", read(page));
    assertThat(snippets).hasSameSizeAs(find("<!-- from [\\w/-]+\\.", read(page)));
    for (MatchResult snippet : snippets) {
      assertThat(unindented(read(ROOT.resolve(snippet.group(1)))))
          .contains(unindented(snippet.group(2)));
    }
  }

  @Test
  void theSnippetsOutsideTheExamplesCompile(@TempDir Path classes) {
    String classPath = System.getProperty("java.class.path");
    String[] arguments =
        Stream.concat(
                Stream.of("-proc:none", "-cp", classPath, "-d", classes.toString()),
                files(ROOT.resolve("docs/snippets"), ".java").map(Path::toString))
            .toArray(String[]::new);
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadSomewhere(Path page) {
    for (MatchResult link : find("]\\((?!https?:)([^)#\\s]*)(?:#([^)]+))?\\)", read(page))) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (link.group(2) != null) {
        assertThat(anchors(target)).as("headings of %s", target).contains(link.group(2));
      }
    }
  }

  @Test
  void theReadmeListsEveryPage() {
    assertThat(read(README))
        .contains(pages().stream().skip(1).map(page -> "(" + ROOT.relativize(page)).toList());
  }

  @Test
  void theManualStaysShort() {
    assertThat(pages().stream().mapToInt(page -> find("\\S+", read(page)).size()).sum())
        .isLessThanOrEqualTo(24_000);
  }

  @Test
  void troubleshootingQuotesRealMessages() throws IOException {
    String sources;
    try (Stream<Path> top = Files.list(ROOT)) {
      sources =
          Stream.concat(
                  Stream.of(
                      ROOT.resolve("fabric"),
                      ROOT.resolve("scripts/checkout.bash"),
                      ROOT.resolve("pom.xml")),
                  top.map(module -> module.resolve("src/main/java"))
                      .filter(Files::isDirectory)
                      .flatMap(folder -> files(folder, ".java")))
              .map(file -> read(file).replaceAll("\"\\s+\\+ \"", "").replace("\\\"", "\""))
              .collect(Collectors.joining());
    }
    List<String> fragments =
        find("(?m)^\\| `([^`]+)`", read(ROOT.resolve("docs/troubleshooting.md"))).stream()
            .flatMap(message -> Stream.of(message.group(1).split("…")))
            .map(String::strip)
            .toList();
    assertThat(fragments).isNotEmpty();
    assertThat(fragments.stream().filter(fragment -> !sources.contains(fragment)))
        .as("quoted in docs/troubleshooting.md, but in no source")
        .isEmpty();
  }

  private static List<String> anchors(Path page) {
    return find("(?m)^#+ (.*)", read(page)).stream()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static String unindented(String code) {
    return code.lines().map(String::strip).collect(Collectors.joining("\n"));
  }

  private static List<MatchResult> find(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().toList();
  }

  private static Stream<Path> files(Path folder, String suffix) {
    try (Stream<Path> tree = Files.walk(folder)) {
      return tree.filter(file -> file.toString().endsWith(suffix)).sorted().toList().stream();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
