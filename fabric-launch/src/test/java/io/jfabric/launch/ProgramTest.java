package io.jfabric.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramTest {
  @TempDir Path folder;

  @Test
  void sourceIsCompiledWithTheFilesThatItUses() throws Exception {
    write(
        "my src/a/b/Words.java",
        "package a.b; class Words { static String of(String[] s) { return s[0] + \" é\"; } }");
    Path app =
        write(
            "my src/a/b/app.java",
            "package a.b; record Helper() {} public class App { void main(String... args) throws Exception { throw new Exception(Words.of(args)); } }");
    Path jar;
    try (Program program = Program.resolve(app.toString(), List.of(), false)) {
      jar = program.classPath().getFirst();
      try (var loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
        MainMethod main = MainMethod.of(loader.loadClass(program.mainClass()));
        assertThatThrownBy(() -> main.run(List.of("ran")))
            .isExactlyInstanceOf(Exception.class)
            .hasMessage("ran é");
      }
    }
    assertThat(jar).doesNotExist();
  }

  @Test
  void badProgramsAreExplained() throws IOException {
    assertThatThrownBy(() -> resolve("Bad.java", "void main() {\n int x = \"\"; }"))
        .hasMessageContaining("Bad.java:2: error");
    assertThatThrownBy(() -> resolve("Junk.java", "}{ package"))
        .hasMessageContaining("does not compile");
    assertThatThrownBy(() -> resolve("Empty.java", ""))
        .hasMessageContaining("no class with a main method");
    assertThatThrownBy(() -> resolve("text.jar", "text")).hasMessageContaining("is no jar");
  }

  @Test
  void aJarNamesItsMainClassAndAStarStandsForJars() throws IOException {
    Path jar = folder.resolve("app.jar");
    byte[] manifest =
        "Manifest-Version: 1.0\nMain-Class: p.Start\n".getBytes(StandardCharsets.UTF_8);
    try (var out =
        new JarOutputStream(
            Files.newOutputStream(jar), new Manifest(new ByteArrayInputStream(manifest)))) {
      out.putNextEntry(new JarEntry("p/Start.class"));
    }
    assertThat(Program.resolve(jar.toString(), List.of(), false).mainClass()).isEqualTo("p.Start");
    assertThat(Program.resolve("p.Start", ClassPaths.parse(folder + "/*"), false).classPath())
        .containsExactly(jar);
  }

  @Test
  void ourLoggerMakesWayForTheUsers() throws IOException {
    Predicate<Path> logback = entry -> entry.toString().contains("logback");
    assertThat(ClassPaths.library(List.of(folder))).anyMatch(logback);
    write("META-INF/services/org.slf4j.spi.SLF4JServiceProvider", "their.Provider");
    assertThat(ClassPaths.library(List.of(folder)))
        .noneMatch(logback)
        .anyMatch(entry -> entry.toString().contains("slf4j-api"));
  }

  private void resolve(String name, String text) throws IOException {
    Program.resolve(write(name, text).toString(), List.of(), false).close();
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }
}
