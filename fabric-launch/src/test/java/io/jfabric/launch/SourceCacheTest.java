package io.jfabric.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceCacheTest {
  @TempDir Path folder;
  private Path kept;
  private SourceCache cache;

  @BeforeEach
  void compileOnce() throws Exception {
    kept = folder.resolve("cache");
    cache = new SourceCache(kept, true);
    write(
        "words/Word.java",
        "package words; public class Word { public static String of() { return \"one\"; } }");
    write(
        "App.java",
        "import words.*; public class App { public static String say() { return Word.of(); } void main() {} }");
    // Files that are as new as the compilation are not trusted.
    do {
      assertThat(said()).isEqualTo("one");
    } while (entries().isEmpty());
  }

  @Test
  void anUnchangedProgramIsNotCompiledAgain() throws Exception {
    Object entry = Files.getAttribute(entries().getFirst(), "fileKey");
    assertThat(said()).isEqualTo("one");
    assertThat(Files.getAttribute(entries().getFirst(), "fileKey")).isEqualTo(entry);
  }

  @Test
  void anEditIsSeenEvenIfSizeAndTimeStay() throws Exception {
    edit("words/Word.java", "one", "two");
    assertThat(said()).isEqualTo("two");
    edit("App.java", "Word.of()", "\"three  \"");
    assertThat(said()).isEqualTo("three  ");
  }

  @Test
  void aNewSourceThatHidesAnotherIsSeen() throws Exception {
    write("Word.java", "class Word { static String of() { return \"near\"; } }");
    assertThat(said()).isEqualTo("near");
  }

  @Test
  void aDamagedEntryIsReplaced() throws Exception {
    byte[] bytes = Files.readAllBytes(entries().getFirst());
    bytes[bytes.length - 300] ^= 1;
    Files.write(entries().getFirst(), bytes);
    assertThat(said()).isEqualTo("one");
    assertThat(Files.readAllBytes(entries().getFirst())).isNotEqualTo(bytes);
  }

  @Test
  void nothingIsKeptByAReaderOrWhereOthersCanWrite() throws Exception {
    Files.delete(entries().getFirst());
    SourceCache writer = cache;
    cache = writer.readOnly();
    assertThat(said()).isEqualTo("one");
    cache = writer;
    Files.setPosixFilePermissions(kept, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(said()).isEqualTo("one");
    assertThat(entries()).isEmpty();
  }

  private Object said() throws Exception {
    try (Program program =
            Program.resolve(folder.resolve("App.java").toString(), List.of(), List.of(), cache);
        URLClassLoader loader = program.newLoader()) {
      return loader.loadClass(program.mainClass()).getMethod("say").invoke(null);
    }
  }

  private List<Path> entries() throws IOException {
    try (Stream<Path> files = Files.list(kept)) {
      return files.toList();
    }
  }

  private void edit(String name, String from, String to) throws IOException {
    FileTime time = Files.getLastModifiedTime(folder.resolve(name));
    Files.setLastModifiedTime(
        write(name, Files.readString(folder.resolve(name)).replace(from, to)), time);
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }
}
