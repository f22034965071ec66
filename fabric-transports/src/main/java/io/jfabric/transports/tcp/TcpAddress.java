package io.jfabric.transports.tcp;

import io.jfabric.Address;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What an address says about TCP: {@code PROVIDER://HOST:PORT[/INCARNATION][+MORE]}.
 *
 * <p>The address of a fixed port outlives its endpoint and can be written by hand. Any other names
 * the endpoint's incarnation, so that the next owner of the port is never mistaken for it.
 *
 * @param host a name or an IP address, without brackets
 * @param port 0 if the endpoint only connects
 * @param incarnation {@link #ANY_INCARNATION} for a fixed port
 */
public record TcpAddress(String host, int port, long incarnation) {
  static final long ANY_INCARNATION = 0;

  /** A host, with IPv6 and nothing else in brackets. */
  static final String HOST = "([\\w.-]+|\\[\\p{XDigit}*:[\\p{XDigit}:.]+(?:%[\\w.-]+)?])";

  private static final Pattern FORM =
      Pattern.compile("[^:]+://" + HOST + ":(\\d{1,5})(?:/([0-9a-f]{16}))?(?:\\+.+)?");
  private static final Pattern ZERO_GROUPS = Pattern.compile("(?:^|:)0(?::0)+(?::|$)");

  /**
   * Reads an address, without any I/O.
   *
   * @throws IllegalArgumentException if it is malformed
   */
  public static TcpAddress of(Address address) {
    Matcher parts = FORM.matcher(address.toString());
    if (parts.matches()) {
      String id = parts.group(3);
      TcpAddress tcpAddress =
          new TcpAddress(
              withoutBrackets(parts.group(1)),
              Integer.parseInt(parts.group(2)),
              id == null ? ANY_INCARNATION : HexFormat.fromHexDigitsToLong(id));
      boolean validHost = !parts.group(1).startsWith("[") || tcpAddress.literal() != null;
      if (validHost
          && tcpAddress.port <= 65_535
          && (tcpAddress.port > 0 || !tcpAddress.isFixed())) {
        return tcpAddress;
      }
    }
    throw new IllegalArgumentException(
        "malformed address \""
            + address
            + "\": pass the text of Endpoint.address() unchanged, or write "
            + address.provider()
            + "://HOST:PORT with a port from 1 to 65535 and an IPv6 host in brackets");
  }

  /** Whether this is the address of a fixed port, which a restarted endpoint has again. */
  public boolean isFixed() {
    return incarnation == ANY_INCARNATION;
  }

  /** The host without its scope, or null if it is a name. */
  @Nullable InetAddress literal() {
    try {
      return InetAddress.ofLiteral(host.split("%", 2)[0]);
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  String hostAndPort() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }

  /** The part of an address after {@code ://}. */
  @Override
  public String toString() {
    return hostAndPort() + (isFixed() ? "" : "/" + HexFormat.of().toHexDigits(incarnation));
  }

  static String withoutBrackets(String host) {
    return host.startsWith("[") ? host.substring(1, host.length() - 1) : host;
  }

  /** Writes an IP address as people do (RFC 5952), with its scope only where it needs one. */
  static String text(InetAddress address) {
    if (address instanceof Inet4Address) {
      return address.getHostAddress();
    }
    String[] numberAndScope = address.getHostAddress().split("%", 2);
    String number = numberAndScope[0];
    String shortest =
        ZERO_GROUPS
            .matcher(number)
            .results()
            .max(Comparator.comparingInt(run -> run.group().replace(":", "").length()))
            .map(run -> number.substring(0, run.start()) + "::" + number.substring(run.end()))
            .orElse(number);
    boolean scoped = address.isLinkLocalAddress() && numberAndScope.length == 2;
    return scoped ? shortest + "%" + numberAndScope[1] : shortest;
  }
}
