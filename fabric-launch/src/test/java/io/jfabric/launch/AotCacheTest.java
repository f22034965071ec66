package io.jfabric.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.launch.host.RankCommand;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AotCacheTest {
  @TempDir Path folder;
  private Path jar;
  private Path file;
  private AotCache cache;
  private int trainings;

  /** Stands for the library. */
  public static final class Library {
    private Library() {}

    public static void main(String[] args) {}
  }

  @BeforeEach
  void packTheLibrary() throws IOException {
    jar = folder.resolve("library.jar");
    String name = Library.class.getName().replace('.', '/') + ".class";
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
        InputStream in = ClassLoader.getSystemResourceAsStream(name)) {
      out.putNextEntry(new JarEntry(name));
      in.transferTo(out);
    }
    file = folder.resolve("cache/aot");
    cache = new AotCache(file, List.of(jar));
  }

  /** Returns all that the JVM printed, once it has succeeded. */
  private String runLibrary(List<String> options) throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(List.of(RankCommand.java(), "-XX:+UseG1GC"));
    words.addAll(options);
    words.addAll(List.of("-cp", jar.toString(), Library.class.getName()));
    Process java = new ProcessBuilder(words).redirectErrorStream(true).start();
    String printed = java.inputReader().readAllAsString();
    assertThat(java.waitFor()).as(printed).isZero();
    return printed;
  }

  private void build() throws InterruptedException {
    cache.buildIfStale(options -> runLibrary(options) != null, () -> trainings++);
  }

  private void buildWithAFailingTraining() throws InterruptedException {
    cache.buildIfStale(_ -> false, () -> trainings++);
  }

  @Test
  void aBuiltCacheServesOnlyProgramsThatItSuits() throws Exception {
    build();
    List<String> logged = new ArrayList<>(cache.jvmOptions());
    logged.add("-Xlog:class+load");
    assertThat(runLibrary(logged))
        .contains(Library.class.getName() + " source: shared objects file");

    Path program = Files.createDirectories(folder.resolve("program/picocli")).getParent();
    assertThat(cache.suits(List.of(program), "-Xmx1g -XX:+PerfDisableSharedMem")).isTrue();
    assertThat(cache.suits(List.of(program), "-XX:SharedArchiveFile=mine")).isFalse();
    Files.createFile(program.resolve("picocli/CommandLine.class"));
    assertThat(cache.suits(List.of(program), "")).isFalse();

    Files.setPosixFilePermissions(file.getParent(), PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(cache.suits(List.of(), "")).isFalse();
  }

  @Test
  void aCacheThatIsDamagedOrDeletedIsPassedOverAndBuiltAgain() throws Exception {
    build();
    damage();
    assertThat(cache.suits(List.of(), "")).isFalse();
    build();
    assertThat(cache.suits(List.of(), "")).isTrue();
    build();
    assertThat(trainings).isEqualTo(2);

    Files.delete(file);
    assertThat(cache.suits(List.of(), "")).isFalse();
    buildWithAFailingTraining();
    assertThat(trainings).isEqualTo(3);
  }

  @Test
  void aJvmThatHasRefusedItsDamagedCacheBuildsItAgain() throws Exception {
    String info = System.getProperty("java.vm.info");
    build();
    try {
      System.setProperty("java.vm.info", "mixed mode");
      build();
      assertThat(trainings).isOne();
      damage();
      buildWithAFailingTraining();
      assertThat(trainings).isEqualTo(2);
    } finally {
      System.setProperty("java.vm.info", info);
    }
  }

  private void damage() throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length - 1] ^= 1;
    Files.delete(file);
    Files.write(file, bytes);
  }

  @Test
  void aFailedBuildIsTriedAgainOnlyForOtherJars() throws Exception {
    buildWithAFailingTraining();
    buildWithAFailingTraining();
    assertThat(trainings).isOne();
    assertThat(cache.suits(List.of(), "")).isFalse();

    Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
    buildWithAFailingTraining();
    assertThat(trainings).isEqualTo(2);
  }

  @Test
  void nothingIsBuiltForFoldersOfClassesOrWhereNoPrivateFolderCanBeHad() throws Exception {
    new AotCache(file, List.of(folder)).buildIfStale(_ -> false, () -> trainings++);
    new AotCache(jar.resolve("below a file/aot"), List.of(jar))
        .buildIfStale(_ -> false, () -> trainings++);
    Files.setPosixFilePermissions(
        Files.createDirectories(file.getParent()), PosixFilePermissions.fromString("rwxrwx---"));
    buildWithAFailingTraining();
    assertThat(trainings).isZero();
  }
}
