package io.jfabric.internal;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** The name of the host that this process runs on. */
public final class HostName {
  private HostName() {}

  /** Asks Linux first, since {@link InetAddress} waits for a name service. */
  public static String ofThisHost() {
    Path kernel = Path.of("/proc/sys/kernel/hostname");
    try {
      return Files.isReadable(kernel)
          ? Files.readString(kernel).strip()
          : InetAddress.getLocalHost().getHostName();
    } catch (IOException _) {
      return "localhost";
    }
  }
}
