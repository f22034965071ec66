package io.jfabric;

import static java.util.Objects.requireNonNull;

import io.jfabric.internal.Quantities;
import io.jfabric.internal.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A typed value that tunes a fabric. It is taken from {@link Hints.Builder#set}, else its system
 * property, else its environment variable, else its default.
 *
 * <p>As text, a size is {@code 4096}, {@code 4k}, {@code 4KiB} or {@code 1M}, and a time is {@code
 * 250ms}, {@code 5s} or {@code 2m}. Immutable.
 *
 * @param <T> the type of the value
 */
public final class Setting<T> {
  private static final List<Setting<?>> ALL = new ArrayList<>();

  /** The provider to use when the hints name none; empty for the default choice. */
  public static final Setting<String> PROVIDER = text("provider", "");

  /**
   * The eager limit: the longest message that is sent before its receive is known. A longer one
   * goes by rendezvous. The provider may lower it.
   */
  public static final Setting<Long> EAGER_BYTES = size("eager.bytes", 16 << 10, 0, 1 << 20);

  /**
   * The memory that one endpoint gives to unexpected messages, which no receive has matched yet.
   */
  public static final Setting<Long> UNEXPECTED_BYTES =
      size("unexpected.bytes", 16 << 20, 0, 1L << 40);

  /**
   * How many unmatched rendezvous requests one endpoint keeps; "announcement" is the released name
   * for such a request. The bytes of those messages wait at their senders. Past the limit, further
   * sends stay queued until they get rendezvous credits.
   */
  public static final Setting<Long> UNEXPECTED_ANNOUNCEMENTS =
      size("unexpected.announcements", 65_536, 0, 1 << 30);

  /**
   * The size of the transmit queue: how many transmit operations one endpoint may have in flight.
   */
  public static final Setting<Long> TRANSMIT_SLOTS = size("transmit.slots", 16_384, 1, 1 << 24);

  /**
   * The size of the receive queue: how many receives one endpoint or shared receive queue may have
   * posted.
   */
  public static final Setting<Long> RECEIVE_SLOTS = size("receive.slots", 65_536, 1, 1 << 24);

  /** How long closing an endpoint waits for accepted transmits to leave. */
  public static final Setting<Duration> LINGER = time("linger", Duration.ofSeconds(5));

  /** How long a wait sees no progress before it reports what it waits for; zero for never. */
  public static final Setting<Duration> STALL_WARNING =
      time("stall.warning", Duration.ofSeconds(30));

  /** Whether a launched job ends, with code 1, when its deadlock is certain. */
  public static final Setting<Boolean> DEADLOCK_ABORT = flag("deadlock.abort", true);

  /** Whether real ranks are checked for misuse. Hints cannot set this or the three files. */
  public static final Setting<Boolean> CHECKS = flag("checks", false);

  /** Where a real run writes a web page about its time; empty for nowhere. */
  public static final Setting<String> REPORT_FILE = text("report.file", "");

  /** Where a real run writes a trace for Perfetto; empty for nowhere. */
  public static final Setting<String> TRACE_FILE = text("trace.file", "");

  /** Where a real run writes the page's figures as JSON; empty for nowhere. */
  public static final Setting<String> FIGURES_FILE = text("figures.file", "");

  /** Aborts a peer that stays silent this long while a transfer waits for it; zero for never. */
  public static final Setting<Duration> PEER_TIMEOUT = time("peer.timeout", Duration.ZERO);

  /**
   * How long the application is away before {@link Progress#STANDBY} answers peers in its place;
   * zero for never.
   */
  public static final Setting<Duration> STANDBY_INTERVAL =
      time("standby.interval", Duration.ofMillis(100));

  /**
   * How long connecting may go without an answer. If the host of a TCP endpoint that gave out its
   * own address takes the connection, the endpoint may only be paused, so its silence brings a
   * warning instead; {@link #PEER_TIMEOUT} limits that.
   */
  public static final Setting<Duration> CONNECT_TIMEOUT =
      time("connect.timeout", Duration.ofSeconds(10));

  /**
   * Where {@code shm} keeps its files; empty for {@code /dev/shm}, or else the temporary folder.
   */
  public static final Setting<String> SHM_DIRECTORY = text("shm.directory", "");

  /** Where MPI keeps published port names; empty for {@code jfabric/names} in the user's cache. */
  public static final Setting<String> NAMES_DIRECTORY = text("names.directory", "");

  /** The size of the largest {@code shm} ring, rounded down to a power of two. */
  public static final Setting<Long> SHM_RING_BYTES =
      size("shm.ring.bytes", 256 << 10, 32 << 10, 64 << 20);

  /**
   * The secret that peers must share to talk over TCP ({@code auth_key}); empty for {@link
   * #AUTH_KEY_FILE}, or else the key that the launcher made.
   */
  public static final Setting<String> AUTH_KEY = text("auth.key", "");

  /** A file that holds the secret. Unlike a property, it does not show in a list of processes. */
  public static final Setting<String> AUTH_KEY_FILE = text("auth.key.file", "");

  /**
   * Where {@code tcp} listens: an interface, an address or a subnet, or a list of them with commas,
   * of which the first that this host has is taken. Empty for loopback, or for the best interface
   * if the job spans hosts.
   */
  public static final Setting<String> TCP_INTERFACE = text("tcp.interface", "");

  /** The port that {@code tcp} listens on; zero for any that is free. */
  public static final Setting<Long> TCP_PORT =
      listed(
          new Setting<>(
              "tcp.port",
              0L,
              Long::parseLong,
              port -> port >= 0 && port <= 65_535,
              "a port from 1 to 65535, or 0 for any that is free"));

  /**
   * The {@code HOST} or {@code HOST:PORT} that peers should connect to; empty for where it listens.
   */
  public static final Setting<String> TCP_ADVERTISE = text("tcp.advertise", "");

  /** How long another host's kernel may leave keep-alive probes unanswered before it is lost. */
  public static final Setting<Duration> TCP_HOST_TIMEOUT =
      listed(
          new Setting<>(
              "tcp.host.timeout",
              Duration.ofSeconds(20),
              Quantities::parseDuration,
              time -> time.toSeconds() >= 2 && time.compareTo(Duration.ofHours(4)) <= 0,
              "a time from 2s to 4h"));

  private final String name;
  private final String property;
  private final String environmentVariable;
  private final T defaultValue;
  private final Function<String, T> parser;
  private final Predicate<T> allowed;
  private final String allowedText;

  private Setting(
      String name,
      T defaultValue,
      Function<String, T> parser,
      Predicate<T> allowed,
      String allowedText) {
    this.name = name;
    property = "fabric." + name;
    environmentVariable = property.toUpperCase(Locale.ROOT).replace('.', '_');
    this.defaultValue = defaultValue;
    this.parser = parser;
    this.allowed = allowed;
    this.allowedText = allowedText;
  }

  /**
   * Declares a setting of a provider's own, which {@link Hints} reads as it does any other. A
   * provider lists it in {@link ProviderInfo#settings()}.
   *
   * @param <T> the type of the value
   * @param name lower-case words with dots between them, the provider's name first; {@code
   *     "toy.queue.depth"} gives the property {@code fabric.toy.queue.depth}
   * @param defaultValue the value when nothing sets it
   * @param parser reads a property's text, and throws {@link IllegalArgumentException} if it cannot
   * @param allowed which values may be set
   * @param allowedText the same for an error message, such as {@code "a number from 1 to 64"}
   * @return the setting, to keep in a constant
   * @throws IllegalArgumentException if the name is malformed or one of {@link #all()}, or the
   *     default is not allowed
   */
  public static <T> Setting<T> of(
      String name,
      T defaultValue,
      Function<String, T> parser,
      Predicate<T> allowed,
      String allowedText) {
    if (!name.matches("[a-z][a-z0-9]*(\\.[a-z0-9]+)+")
        || ALL.stream().anyMatch(own -> own.name.equals(name))) {
      throw new IllegalArgumentException(
          "a setting cannot be named \""
              + Text.shown(name)
              + "\": give a new name of lower-case words and dots, such as toy.queue.depth");
    }
    Setting<T> setting = new Setting<>(name, defaultValue, parser, allowed, allowedText);
    var _ = setting.checked(defaultValue);
    return setting;
  }

  /**
   * As {@link #of}, for a count or a size.
   *
   * @param name as for {@link #of}
   * @param defaultValue the value when nothing sets it
   * @param least the lowest value allowed
   * @param most the highest value allowed
   * @return the setting
   */
  public static Setting<Long> ofSize(String name, long defaultValue, long least, long most) {
    return ofOwn(unlistedSize(name, defaultValue, least, most));
  }

  /**
   * As {@link #of}, for a time of zero or more.
   *
   * @param name as for {@link #of}
   * @param defaultValue the value when nothing sets it
   * @return the setting
   */
  public static Setting<Duration> ofTime(String name, Duration defaultValue) {
    return ofOwn(unlistedTime(name, defaultValue));
  }

  private static <T> Setting<T> ofOwn(Setting<T> like) {
    return of(like.name, like.defaultValue, like.parser, like.allowed, like.allowedText);
  }

  /** Every setting of jfabric's own, in the order of the manual's table. */
  public static List<Setting<?>> all() {
    return List.copyOf(ALL);
  }

  /** The system property, such as {@code fabric.eager.bytes}. */
  public String property() {
    return property;
  }

  /** The environment variable, such as {@code FABRIC_EAGER_BYTES}. */
  public String environmentVariable() {
    return environmentVariable;
  }

  /** The value when nothing sets it. */
  public T defaultValue() {
    return defaultValue;
  }

  /**
   * Reads a value as it is written in a property.
   *
   * @throws IllegalArgumentException if the text is malformed or the value is out of range
   */
  public T parse(String text) {
    T value;
    try {
      value = parser.apply(Text.withoutMark(text).strip());
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw refused(text, e);
    }
    if (!allowed.test(value)) {
      throw refused(text, null);
    }
    return value;
  }

  /** The property and the variable, for a message that says what to change. */
  @Override
  public String toString() {
    return property() + " (" + environmentVariable() + ")";
  }

  T checked(T value) {
    if (!allowed.test(requireNonNull(value, "value"))) {
      throw refused(value, null);
    }
    return value;
  }

  T fromEnvironment() {
    String text = System.getProperty(property(), System.getenv(environmentVariable()));
    return text == null || text.isBlank() ? defaultValue : parse(text);
  }

  private IllegalArgumentException refused(Object value, @Nullable Throwable cause) {
    return new IllegalArgumentException(
        this + " cannot be \"" + Text.shown(value.toString()) + "\": give " + allowedText, cause);
  }

  private static Setting<String> text(String name, String defaultValue) {
    return listed(new Setting<>(name, defaultValue, text -> text, text -> true, "any text"));
  }

  private static Setting<Boolean> flag(String name, boolean defaultValue) {
    return listed(
        new Setting<>(name, defaultValue, Setting::parseFlag, _ -> true, "true or false"));
  }

  private static boolean parseFlag(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "on", "1" -> true;
      case "false", "off", "0" -> false;
      default -> throw new IllegalArgumentException(text);
    };
  }

  private static Setting<Long> size(String name, long defaultValue, long least, long most) {
    return listed(unlistedSize(name, defaultValue, least, most));
  }

  private static Setting<Long> unlistedSize(String name, long defaultValue, long least, long most) {
    return new Setting<>(
        name,
        defaultValue,
        Quantities::parseBytes,
        value -> value >= least && value <= most,
        "a number from " + least + " to " + most + ", such as 4096, 4k or 1M");
  }

  private static Setting<Duration> time(String name, Duration defaultValue) {
    return listed(unlistedTime(name, defaultValue));
  }

  private static Setting<Duration> unlistedTime(String name, Duration defaultValue) {
    return new Setting<>(
        name,
        defaultValue,
        Quantities::parseDuration,
        value -> !value.isNegative(),
        "a time of zero or more with its unit, such as 250ms, 5s or 2m");
  }

  private static <T> Setting<T> listed(Setting<T> setting) {
    ALL.add(setting);
    return setting;
  }
}
