package io.jfabric.sim.machine;

import io.jfabric.sim.Machine;
import java.util.List;
import java.util.Locale;

/** The machines that have names. */
public final class Presets {
  public static final List<String> NAMES =
      List.of("gemini", "aries", "hopper", "titan", "edison", "cori");

  private Presets() {}

  public static Machine named(String name) {
    String lower = name.strip().toLowerCase(Locale.ROOT);
    Machine.Builder gemini = new MachineBuilder(Chip.GEMINI).name(lower);
    Machine.Builder aries = new MachineBuilder(Chip.ARIES).name(lower);
    return (switch (lower) {
          case "gemini" -> gemini;
          case "hopper" -> gemini.torus(17, 8, 24).set("nodes", 6384);
          case "titan" -> gemini.torus(25, 16, 24);
          case "aries" -> aries;
          case "edison" -> aries.dragonfly(15, 12);
          case "cori" -> aries.dragonfly(34, 6);
          default ->
              throw new IllegalArgumentException(
                  "there is no machine \""
                      + name
                      + "\": choose one of "
                      + String.join(", ", NAMES));
        })
        .build();
  }
}
