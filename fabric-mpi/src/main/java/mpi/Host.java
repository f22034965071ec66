package mpi;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Objects;

/** The machine that this JVM runs on. */
final class Host {
  static final String NAME = lookUpName();

  private Host() {}

  private static String lookUpName() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException notInAnyResolver) {
      return Objects.requireNonNullElse(System.getenv("HOSTNAME"), "localhost");
    }
  }
}
