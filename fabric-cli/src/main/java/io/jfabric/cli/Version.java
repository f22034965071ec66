package io.jfabric.cli;

import java.util.Objects;

/** What {@code --version} prints. */
final class Version {
  private Version() {}

  static String text() {
    return "jfabric "
        + Objects.requireNonNullElse(
            Version.class.getPackage().getImplementationVersion(), "(unpackaged)");
  }
}
