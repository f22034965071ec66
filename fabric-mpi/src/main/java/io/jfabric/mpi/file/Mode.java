package io.jfabric.mpi.file;

import io.jfabric.mpi.engine.Failure;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A part of a file's access mode. In MPI's bit mask, each is the bit of its ordinal. */
enum Mode {
  CREATE,
  RDONLY,
  WRONLY,
  RDWR,
  DELETE_ON_CLOSE,
  UNIQUE_OPEN,
  EXCL,
  APPEND,
  SEQUENTIAL;

  static Set<Mode> parse(int bits) throws FileException {
    Set<Mode> modes = EnumSet.allOf(Mode.class);
    modes.removeIf(mode -> (bits >> mode.ordinal() & 1) == 0);
    String broken = brokenRule(bits, modes);
    if (broken != null) {
      throw new FileException(
          Failure.Kind.ACCESS_MODE, "the access mode is " + bits + " " + modes + " but " + broken);
    }
    return modes;
  }

  private static @Nullable String brokenRule(int bits, Set<Mode> modes) {
    if (modes.size() != Integer.bitCount(bits)) {
      return "must be a combination of the MODE constants of files";
    }
    if (EnumSet.of(RDONLY, WRONLY, RDWR).stream().filter(modes::contains).count() != 1) {
      return "must have exactly one of MODE_RDONLY, MODE_WRONLY and MODE_RDWR";
    }
    if (modes.contains(RDONLY) && (modes.contains(CREATE) || modes.contains(EXCL))) {
      return "MODE_RDONLY goes with neither MODE_CREATE nor MODE_EXCL";
    }
    return modes.contains(RDWR) && modes.contains(SEQUENTIAL)
        ? "MODE_RDWR does not go with MODE_SEQUENTIAL"
        : null;
  }
}
