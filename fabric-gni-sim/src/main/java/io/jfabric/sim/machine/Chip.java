package io.jfabric.sim.machine;

import java.util.Locale;

/** The NIC and router, which also fixes the topology. */
public enum Chip {
  GEMINI,
  ARIES;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
