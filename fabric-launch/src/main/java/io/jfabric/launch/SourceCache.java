package io.jfabric.launch;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what source files compiled to, until they or anything that they use changes. An entry that
 * is stale, damaged or cannot be written only costs a compilation. Safe across processes.
 */
public final class SourceCache {
  static final SourceCache NONE = new SourceCache(null, false);

  private static final String FORMAT = "jfabric source cache 1";
  private static final Duration KEPT = Duration.ofDays(30);

  /** File times lag the clock by up to a tick of the kernel. */
  private static final long FILE_TIME_LAG_MILLIS = 20;

  private final @Nullable Path folder;
  private final boolean writable;

  SourceCache(@Nullable Path folder, boolean writable) {
    this.folder = folder;
    this.writable = writable;
  }

  /** In {@code XDG_CACHE_HOME}, or else {@code .cache} in the home directory. */
  public static SourceCache ofUser() {
    Path base = Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", ""));
    if (!base.isAbsolute()) {
      base = Path.of(System.getenv().getOrDefault("HOME", ""), ".cache");
    }
    return base.isAbsolute() ? new SourceCache(base.resolve("jfabric/sources"), true) : NONE;
  }

  public SourceCache readOnly() {
    return new SourceCache(folder, false);
  }

  /** Compiles the file, unless an entry stands for that. */
  Compiled compile(Path file, List<Path> classPath, List<String> jvmOptions) throws IOException {
    List<String> access = JdkAccess.among(jvmOptions);
    long startMillis = System.currentTimeMillis();
    Path source = file.toAbsolutePath().normalize();
    String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    String request =
        String.join(
            "\n",
            FORMAT,
            System.getProperty("java.vm.version"),
            access.toString(),
            source.toString(),
            classPath.toString());
    Path entry = folder == null ? null : folder.resolve(Integer.toHexString(request.hashCode()));
    String key = request + "\n" + text;
    Compiled kept = entry == null ? null : read(entry, key, source);
    if (kept != null) {
      return kept;
    }
    Compiled compiled = new SourceCompiler(file, text).compile(classPath, access);
    if (entry != null && writable) {
      write(entry, key, compiled, source, startMillis);
    }
    return compiled;
  }

  private static @Nullable Compiled read(Path entry, String key, Path source) {
    try {
      if (!PrivateFiles.isPrivate(entry.resolveSibling("")) || !PrivateFiles.isPrivate(entry)) {
        return null;
      }
      var whole = new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(entry)));
      long checksum = whole.readLong();
      byte[] content = whole.readAllBytes();
      var in = new DataInputStream(new ByteArrayInputStream(content));
      if (checksum != checksum(content) || !readText(in).equals(key)) {
        return null;
      }
      List<String> inputs = Arrays.asList(readText(in).split("\0", -1));
      return readText(in).equals(new SourceInputs(inputs, source).text())
          ? new Compiled(readText(in), in.readAllBytes(), inputs)
          : null;
    } catch (IOException | UnsupportedOperationException _) {
      return null;
    }
  }

  private static void write(
      Path entry, String key, Compiled compiled, Path source, long startMillis) {
    Path folder = entry.resolveSibling("");
    try {
      SourceInputs inputs = new SourceInputs(compiled.inputs(), source);
      PrivateFiles.createFolder(folder);

      // A file that changed while the compiler ran may have been read either way.
      if (inputs.latestChangeMillis() > startMillis - FILE_TIME_LAG_MILLIS
          || !PrivateFiles.isPrivate(folder)) {
        return;
      }
      var content = new ByteArrayOutputStream();
      var out = new DataOutputStream(content);
      for (String text :
          List.of(key, String.join("\0", compiled.inputs()), inputs.text(), compiled.mainClass())) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
      }
      out.write(compiled.jar());
      Path unfinished = Files.createTempFile(folder, "new-", "");
      try (var file = new DataOutputStream(Files.newOutputStream(unfinished))) {
        file.writeLong(checksum(content.toByteArray()));
        content.writeTo(file);
      }
      Files.move(unfinished, entry, StandardCopyOption.ATOMIC_MOVE);
      removeOldEntries(folder, startMillis);
    } catch (IOException | UnsupportedOperationException _) {
      // The next run compiles again.
    }
  }

  private static void removeOldEntries(Path folder, long nowMillis) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        if (nowMillis - Files.getLastModifiedTime(entry).toMillis() > KEPT.toMillis()) {
          Files.deleteIfExists(entry);
        }
      }
    }
  }

  private static String readText(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
  }

  private static long checksum(byte[] bytes) {
    CRC32 sum = new CRC32();
    sum.update(bytes);
    return sum.getValue();
  }
}
