package io.jfabric.launch.rank;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.internal.Text;

/** Checks the values that the other ranks' copies of this library have put. */
final class Published {
  private Published() {}

  static String required(KeyValueSpace space, int owner, String key) {
    String value = space.find(owner, key);
    if (value == null) {
      throw new FabricException(
          ErrorCode.EPROTO,
          "the launcher has no value for "
              + key
              + ": every rank must run the same version of jfabric");
    }
    return value;
  }

  /** For a value that no rank of this release would have put. */
  static FabricException foreign(String key, String value) {
    return new FabricException(
        ErrorCode.EPROTO,
        "the launcher has \""
            + Text.shown(value)
            + "\" for "
            + key
            + ", which makes no sense: every rank must run the same version of jfabric");
  }
}
