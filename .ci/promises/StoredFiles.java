import io.jfabric.sim.FaultScript;
import io.jfabric.sim.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Stores machine files that set every key, and says what a release reads in those and in a fault
 * script. It is compiled against the last release: {@code StoredFiles write|read FOLDER}.
 */
public final class StoredFiles {
  private StoredFiles() {}

  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[1]);
    if (args[0].equals("write")) {
      for (String preset : Machine.presets()) {
        List<String> lines = new ArrayList<>(List.of("base = " + preset));
        Machine.named(preset).properties().forEach((key, value) -> lines.add(key + " = " + value));
        Files.write(folder.resolve(preset + ".properties"), lines);
      }
      Files.write(folder.resolve("presets"), Machine.presets());
      return;
    }
    for (String preset : Files.readAllLines(folder.resolve("presets"))) {
      Path file = folder.resolve(preset + ".properties");
      String text = Files.readString(file);
      Map<String, Double> read = new TreeMap<>(Machine.load(file).properties());
      read.keySet().removeIf(key -> !text.contains("\n" + key + " = "));
      System.out.println(preset + " " + read);
    }
    FaultScript.parse(Files.readString(folder.resolve("faults")))
        .steps()
        .forEach(System.out::println);
  }
}
