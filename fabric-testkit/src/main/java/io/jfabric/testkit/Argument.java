package io.jfabric.testkit;

import io.jfabric.Job;
import io.jfabric.sim.Simulation;
import java.io.File;
import java.io.Serializable;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where a rank gets the value of a parameter or of an injected field. */
interface Argument extends Serializable {
  /** The value, as an instance of a type from the rank's loader. */
  @Nullable Object valueFor(Class<?> type, ClassLoader loader);

  static boolean isRanksOwn(Class<?> type) {
    return type == Job.class || type == Simulation.class;
  }

  /** The rank's job or simulation. */
  record RanksOwn() implements Argument {
    @Override
    public Object valueFor(Class<?> type, ClassLoader loader) {
      return type == Job.class
          ? Job.current()
          : Simulation.current()
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          "only a rank on gni-sim has a Simulation: take a Job instead"));
    }
  }

  /** A temporary folder that the ranks share. */
  record Folder(String path) implements Argument {
    @Override
    public Object valueFor(Class<?> type, ClassLoader loader) {
      return type == File.class ? new File(path) : Path.of(path);
    }
  }
}
