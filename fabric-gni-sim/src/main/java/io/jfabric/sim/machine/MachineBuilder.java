package io.jfabric.sim.machine;

import static java.util.Objects.requireNonNull;

import io.jfabric.sim.Machine;
import java.util.EnumMap;
import java.util.Map;

/** {@link Machine#toBuilder()}. */
final class MachineBuilder implements Machine.Builder {
  private final Chip chip;
  private final EnumMap<Parameter, Double> values = new EnumMap<>(Parameter.class);
  private String name = "custom";

  MachineBuilder(Chip chip) {
    this.chip = chip;
    for (Parameter parameter : Parameter.values()) {
      if (parameter.defaultOn(chip) >= 0) {
        values.put(parameter, parameter.defaultOn(chip));
      }
    }
  }

  MachineBuilder(Chip chip, Map<Parameter, Double> base) {
    this.chip = chip;
    values.putAll(base);
  }

  @Override
  public MachineBuilder name(String name) {
    this.name = requireNonNull(name, "name");
    return this;
  }

  @Override
  public MachineBuilder torus(int x, int y, int z) {
    return set("torus.x", x).set("torus.y", y).set("torus.z", z);
  }

  @Override
  public MachineBuilder dragonfly(int groups, int cablesPerPair) {
    return set("groups", groups).set("group.cables", cablesPerPair);
  }

  @Override
  public MachineBuilder set(String key, double value) {
    Parameter parameter = Parameter.withKey(requireNonNull(key, "key"), chip);
    values.put(parameter, parameter.checked(value));
    return this;
  }

  @Override
  public MachineSpec build() {
    return new MachineSpec(name, chip, values);
  }
}
