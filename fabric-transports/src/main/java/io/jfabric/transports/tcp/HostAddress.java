package io.jfabric.transports.tcp;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Setting;
import io.jfabric.internal.Text;
import java.math.BigInteger;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An IP address of this host, and how likely it is that other hosts reach it.
 *
 * @param interfaceName such as {@code eth0}
 * @param up false also for the first second after an interface is brought up, so it only ranks
 */
record HostAddress(String interfaceName, boolean up, boolean pointToPoint, InetAddress address) {
  private static final Pattern TUNNEL_OR_BRIDGE =
      Pattern.compile(
          "(docker|br-|virbr|veth|vnet|vmnet|vboxnet|cni|podman|lx[cd]|incus|flannel|cali|cilium"
              + "|kube|weave|tun|utun|tap|wg|tailscale|zt|vxlan|gre|sit|ppp).*");
  private static final Comparator<HostAddress> BEST_FIRST =
      Comparator.comparing((HostAddress one) -> one.address.isLoopbackAddress())
          .thenComparing(one -> !one.up)
          .thenComparing(HostAddress::isTunnelOrBridge)
          .thenComparing(one -> one.address.isLinkLocalAddress())
          .thenComparing(one -> one.address instanceof Inet6Address);

  /** The addresses of the interfaces, in the kernel's order. */
  static List<HostAddress> all() {
    List<HostAddress> found = new ArrayList<>();
    try {
      List<NetworkInterface> interfaces = Collections.list(NetworkInterface.getNetworkInterfaces());
      interfaces.sort(Comparator.comparingInt(NetworkInterface::getIndex));
      interfaces.forEach(each -> addAddresses(each, found));
    } catch (SocketException e) {
      throw new FabricException(
          ErrorCode.EIO, "cannot list the network interfaces: " + e.getMessage(), e);
    }
    return found;
  }

  private static void addAddresses(NetworkInterface of, List<HostAddress> found) {
    try {
      boolean up = of.isUp();
      boolean pointToPoint = of.isPointToPoint();
      of.inetAddresses()
          .forEach(address -> found.add(new HostAddress(of.getName(), up, pointToPoint, address)));
    } catch (SocketException e) {
      // It went away after it was listed, as a container's does.
    }
  }

  /** The address that other hosts most likely reach. */
  static InetAddress best(List<HostAddress> candidates) {
    return candidates.stream()
        .min(BEST_FIRST)
        .map(HostAddress::address)
        .filter(address -> !address.isLoopbackAddress())
        .orElseThrow(
            () ->
                new FabricException(
                    ErrorCode.EADDRNOTAVAIL,
                    "no interface that other hosts could reach is up; bring one up, or name"
                        + " loopback in "
                        + Setting.TCP_INTERFACE));
  }

  /** The address that the first usable entry of {@link Setting#TCP_INTERFACE} stands for. */
  static InetAddress named(String entries, List<HostAddress> candidates) {
    return firstOf(entries, candidates.stream().filter(HostAddress::up).toList())
        .or(() -> firstOf(entries, candidates))
        .orElseThrow(
            () ->
                new FabricException(
                    ErrorCode.EADDRNOTAVAIL,
                    Setting.TCP_INTERFACE
                        + " is \""
                        + Text.shown(entries)
                        + "\", but no interface has that name, address or subnet;"
                        + " this host has "
                        + candidates));
  }

  private static Optional<InetAddress> firstOf(String entries, List<HostAddress> candidates) {
    return Stream.of(entries.split(","))
        .flatMap(entry -> find(entry.strip(), candidates).stream())
        .findFirst();
  }

  private static Optional<InetAddress> find(String entry, List<HostAddress> candidates) {
    Predicate<HostAddress> matches = one -> one.interfaceName.equals(entry);
    String[] numberAndPrefix = entry.split("/", 2);
    InetAddress literal = literal(numberAndPrefix[0]);
    if (literal != null && numberAndPrefix.length == 2) {
      int prefixBits = prefixBits(entry, numberAndPrefix[1], literal);
      matches = one -> one.isIn(literal, prefixBits);
    } else if (literal != null) {
      if (literal.isAnyLocalAddress() || literal.isLoopbackAddress() || entry.contains("%")) {
        return Optional.of(literal);
      }
      matches = one -> one.address.equals(literal);
    }
    return candidates.stream().filter(matches).min(BEST_FIRST).map(HostAddress::address);
  }

  private static @Nullable InetAddress literal(String text) {
    try {
      return text.contains(".") || text.contains(":") ? InetAddress.ofLiteral(text) : null;
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  private static int prefixBits(String subnet, String digits, InetAddress network) {
    int mostBits = network.getAddress().length * Byte.SIZE;
    if (!digits.matches("\\d{1,3}") || Integer.parseInt(digits) > mostBits) {
      throw new IllegalArgumentException(
          Setting.TCP_INTERFACE
              + " cannot be \""
              + Text.shown(subnet)
              + "\": end a subnet with a prefix length from 0 to "
              + mostBits);
    }
    return Integer.parseInt(digits);
  }

  private boolean isIn(InetAddress network, int prefixBits) {
    byte[] mine = address.getAddress();
    byte[] theirs = network.getAddress();
    int hostBits = mine.length * Byte.SIZE - prefixBits;
    return mine.length == theirs.length
        && new BigInteger(1, mine).xor(new BigInteger(1, theirs)).bitLength() <= hostBits;
  }

  private boolean isTunnelOrBridge() {
    return pointToPoint || TUNNEL_OR_BRIDGE.matcher(interfaceName).matches();
  }

  @Override
  public String toString() {
    return interfaceName + " " + TcpAddress.text(address);
  }
}
