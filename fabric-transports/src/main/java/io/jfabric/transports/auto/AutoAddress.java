package io.jfabric.transports.auto;

import io.jfabric.Address;
import io.jfabric.transports.tcp.TcpAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The parts of {@code auto://TCP-ADDRESS[+HOST-MARK+SHM-ADDRESS]}.
 *
 * @param hostMark the same for all processes of one host and network namespace; may be empty
 * @param shm null if the endpoint uses TCP alone
 */
record AutoAddress(TcpAddress tcp, String hostMark, @Nullable Address shm) {
  private static final String SHM_PREFIX = "shm://";
  private static final String OWN_HOST_MARK = readHostMark();

  /** The address of an endpoint of this process. */
  static Address write(TcpAddress tcp, @Nullable Address shm) {
    String near =
        shm == null
            ? ""
            : "+" + OWN_HOST_MARK + "+" + shm.toString().substring(SHM_PREFIX.length());
    return Address.parse(AutoProvider.NAME + "://" + tcp + near);
  }

  /**
   * Reads an address.
   *
   * @throws IllegalArgumentException if it is malformed
   */
  static AutoAddress of(Address address) {
    TcpAddress tcp = TcpAddress.of(address);
    String[] parts = address.toString().split("\\+", 3);
    if (parts.length == 1) {
      return new AutoAddress(tcp, "", null);
    }
    if (parts.length == 2 || parts[2].isEmpty()) {
      throw new IllegalArgumentException(
          "the address \""
              + address
              + "\" is cut short; pass the text of Endpoint.address() unchanged");
    }
    return new AutoAddress(tcp, parts[1], Address.parse(SHM_PREFIX + parts[2]));
  }

  /** Whether shared memory is worth trying. Both sides of a pair get the same answer. */
  boolean isNeighbourOf(AutoAddress other) {
    return shm != null
        && other.shm != null
        && (tcp.host().equals(other.tcp.host())
            || (!hostMark.isEmpty() && hostMark.equals(other.hostMark)));
  }

  private static String readHostMark() {
    try {
      String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id"));
      Path network = Files.readSymbolicLink(Path.of("/proc/self/ns/net"));
      return HexFormat.of().toHexDigits(boot.concat(network.toString()).hashCode());
    } catch (IOException noProcfs) {
      return "";
    }
  }
}
