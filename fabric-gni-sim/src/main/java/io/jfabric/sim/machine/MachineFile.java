package io.jfabric.sim.machine;

import io.jfabric.internal.Text;
import io.jfabric.sim.Machine;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** Reads a machine from a properties file, a line at a time so that an error can name its line. */
public final class MachineFile {
  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final int MAX_NUMBER_CHARS = 100;
  private static final String BASE = "base";
  private static final String NAME = "name";

  private record Entry(int line, String value) {}

  private final Path file;
  private final Map<String, Entry> entries = new LinkedHashMap<>();
  private int line;

  private MachineFile(Path file) {
    this.file = file;
  }

  public static Machine read(Path file) throws IOException {
    MachineFile reader = new MachineFile(file);
    try {
      ByteBuffer content = ByteBuffer.wrap(Text.readBytes(file, MAX_FILE_BYTES, "a machine file"));
      reader.parse(StandardCharsets.UTF_8.newDecoder().decode(content).toString());
      return reader.build();
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException(file + " is not UTF-8 text: save it as such", e);
    } catch (IllegalArgumentException e) {
      String place = reader.line == 0 ? ": " : ", line " + reader.line + ": ";
      throw new IllegalArgumentException(
          file + place + Text.shown(String.valueOf(e.getMessage())), e);
    }
  }

  private void parse(String text) throws IOException {
    for (String content : Text.withoutMark(text).lines().toList()) {
      line++;
      Properties pair = new Properties();
      pair.load(new StringReader(content.replaceFirst("(?s)\\s#.*", "").strip()));
      for (String key : pair.stringPropertyNames()) {
        Entry entry = new Entry(line, pair.getProperty(key, "").strip());
        Entry earlier = entries.put(key.toLowerCase(Locale.ROOT), entry);
        if (earlier != null) {
          throw new IllegalArgumentException(
              key + " was already set on line " + earlier.line() + ": remove one of the two");
        }
      }
    }
  }

  private Machine build() {
    Entry baseEntry = entries.get(BASE);
    line = baseEntry == null ? 0 : baseEntry.line();
    if (baseEntry == null) {
      throw new IllegalArgumentException(
          "add a line \"base = PRESET\", with one of " + String.join(", ", Presets.NAMES));
    }
    MachineSpec base = (MachineSpec) Presets.named(baseEntry.value());
    Machine.Builder builder = base.toBuilder().name(String.valueOf(file.getFileName()));
    entries.forEach(
        (key, entry) -> {
          line = entry.line();
          if (key.equals(NAME)) {
            builder.name(checkedName(entry.value()));
          } else if (!key.equals(BASE)) {
            builder.set(key, number(Parameter.withKey(key, base.chip()), entry.value()));
          }
        });
    try {
      return builder.build();
    } catch (ImpossibleMachine e) {
      line =
          e.culprits.stream()
              .flatMap(culprit -> Stream.ofNullable(entries.get(culprit.key())))
              .findFirst()
              .orElse(baseEntry)
              .line();
      throw e;
    }
  }

  private static String checkedName(String name) {
    if (name.isEmpty() || !Text.shown(name).equals(name.replace('\t', ' '))) {
      throw new IllegalArgumentException(
          "name cannot be \"" + name + "\": give a short line of printable text");
    }
    return Text.shown(name);
  }

  private static double number(Parameter parameter, String text) {
    if (text.length() > MAX_NUMBER_CHARS) {
      throw parameter.refusal("a number of " + text.length() + " characters");
    }
    try {
      return new BigDecimal(text).doubleValue();
    } catch (NumberFormatException e) {
      throw parameter.refusal('"' + text + '"');
    }
  }
}
