package io.jfabric.transports.tcp;

import io.jfabric.Address;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.Setting;
import io.jfabric.internal.Quantities;
import io.jfabric.internal.Text;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The settings of one device, checked.
 *
 * @param listenAt with port 0 for any
 * @param advertisedPort 0 for the one that it listens on
 * @param keysOfOtherJobs what to prove to these peers in place of the key
 */
record TcpSettings(
    InetSocketAddress listenAt,
    String advertisedHost,
    int advertisedPort,
    JobKey key,
    Map<Address, JobKey> keysOfOtherJobs,
    long connectTimeoutNanos,
    long lingerNanos,
    int hostTimeoutSeconds) {

  private static final Pattern ADVERTISED = Pattern.compile(TcpAddress.HOST + "(?::(\\d{1,5}))?");

  private static final int MAX_HOST_CHARS = 255;

  /** Decades, yet short enough to add to a clock. */
  private static final long LONGEST_NANOS = 1L << 60;

  static TcpSettings of(Hints hints, Job job, Supplier<List<HostAddress>> hostAddresses) {
    String named = hints.get(Setting.TCP_INTERFACE);
    InetAddress host;
    if (!named.isEmpty()) {
      host = HostAddress.named(named, hostAddresses.get());
    } else if (job.localRanks().size() < job.size()) {
      host = HostAddress.best(hostAddresses.get());
    } else {
      host = InetAddress.getLoopbackAddress();
    }
    String advertised = hints.get(Setting.TCP_ADVERTISE);
    TcpAddress shown =
        advertised.isEmpty() ? reachable(host, hostAddresses) : parseAdvertised(advertised);
    return new TcpSettings(
        new InetSocketAddress(host, hints.get(Setting.TCP_PORT).intValue()),
        shown.host(),
        shown.port(),
        JobKey.of(hints, job),
        new ConcurrentHashMap<>(0),
        nanos(hints.get(Setting.CONNECT_TIMEOUT)),
        nanos(hints.get(Setting.LINGER)),
        (int) hints.get(Setting.TCP_HOST_TIMEOUT).toSeconds());
  }

  private static long nanos(Duration time) {
    return Math.min(Quantities.toNanos(time), LONGEST_NANOS);
  }

  private static TcpAddress reachable(InetAddress host, Supplier<List<HostAddress>> hostAddresses) {
    InetAddress shown = host;
    if (host.isAnyLocalAddress()) {
      shown =
          HostAddress.best(
              hostAddresses.get().stream()
                  .filter(
                      one -> host instanceof Inet6Address || one.address() instanceof Inet4Address)
                  .toList());
    }
    return new TcpAddress(TcpAddress.text(shown), 0, TcpAddress.ANY_INCARNATION);
  }

  private static TcpAddress parseAdvertised(String text) {
    Matcher parts = ADVERTISED.matcher(text);
    if (parts.matches()) {
      int port = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
      TcpAddress tcpAddress =
          new TcpAddress(
              TcpAddress.withoutBrackets(parts.group(1)), port, TcpAddress.ANY_INCARNATION);
      boolean validHost = !text.startsWith("[") || tcpAddress.literal() != null;
      if (tcpAddress.host().length() > MAX_HOST_CHARS) {
        throw new IllegalArgumentException(
            Setting.TCP_ADVERTISE
                + " has a host of "
                + tcpAddress.host().length()
                + " characters, and the limit is "
                + MAX_HOST_CHARS
                + ": give HOST or HOST:PORT");
      }
      if (validHost && port <= 65_535) {
        return tcpAddress;
      }
    }
    throw new IllegalArgumentException(
        Setting.TCP_ADVERTISE
            + " cannot be \""
            + Text.shown(text)
            + "\": give HOST or HOST:PORT, with an IPv6 host in brackets");
  }

  /** Where peers find an endpoint that listens on a port, or on none if that is 0. */
  TcpAddress addressOf(int port, long incarnation) {
    if (port == 0) {
      return new TcpAddress(advertisedHost, 0, incarnation);
    }
    return new TcpAddress(
        advertisedHost,
        advertisedPort == 0 ? port : advertisedPort,
        listenAt.getPort() == 0 ? incarnation : TcpAddress.ANY_INCARNATION);
  }

  /**
   * Finds an address's host, which blocks if it is a name. The scope in a link-local address names
   * an interface of its own host, so this host's link is used if it has chosen one.
   */
  InetSocketAddress resolve(TcpAddress tcpAddress) throws UnknownHostException {
    InetAddress host;
    if (tcpAddress.literal() instanceof Inet6Address peer
        && peer.isLinkLocalAddress()
        && listenAt.getAddress() instanceof Inet6Address own
        && own.isLinkLocalAddress()) {
      host = Inet6Address.getByAddress(null, peer.getAddress(), own.getScopeId());
    } else {
      host = InetAddress.getByName(tcpAddress.host());
    }
    return new InetSocketAddress(host, tcpAddress.port());
  }
}
