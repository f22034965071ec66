package io.jfabric.core;

import io.jfabric.Setting;
import io.jfabric.core.completion.PostedOperation;
import io.jfabric.core.config.Config;
import io.jfabric.core.domain.DomainObjects;
import io.jfabric.core.match.ReceiveContext;
import io.jfabric.core.peer.Transmit;
import java.util.ArrayList;
import java.util.Formattable;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Says what an endpoint is waiting for, from whom, and which limit is in the way. */
final class PendingReport {
  private static final int MAX_NAME_CHARS = 160;
  private static final int LINES_PER_KIND = 8;
  private static final int ENDPOINTS_DESCRIBED = 8;

  private PendingReport() {}

  static String of(DomainObjects domain) {
    return domain.ofType(CoreEndpoint.class).stream()
        .limit(ENDPOINTS_DESCRIBED)
        .map(CoreEndpoint::describePendingLocked)
        .collect(Collectors.joining("\n"));
  }

  static String of(EndpointParts parts, Config config) {
    StringBuilder text = new StringBuilder(parts.owner + ":");
    int headingLength = text.length();
    List<Transmit> transmits = parts.transmitter.select(transmit -> true);
    ReceiveContext arrivals = parts.receiveContext;
    list(
        text,
        parts.receives.pending(),
        "receives",
        receive ->
            named(receive)
                + (receive.isCancellable() ? " waits for a message" : " waits for its bytes"));
    list(
        text,
        transmits,
        "transmits",
        transmit -> named(transmit) + " waits for " + transmit.stage().awaited());
    append(
        text,
        arrivals.describeUnexpected(LINES_PER_KIND),
        arrivals.unexpectedCount(),
        "unexpected messages");
    limits(parts, config).forEach(limit -> text.append("\n  ").append(limit));
    list(
        text,
        parts.peers.channels().stream()
            .filter(channel -> !channel.credits().hasRendezvous() && !channel.isClear())
            .toList(),
        "such peers",
        channel ->
            channel.remote().address()
                + " takes no more rendezvous requests for now; it must make progress, post receives, or raise "
                + Setting.UNEXPECTED_ANNOUNCEMENTS);
    return text.length() == headingLength ? text + " nothing is pending" : text.toString();
  }

  /** A sentence for each of the endpoint's own limits that holds operations back. */
  static List<String> limits(EndpointParts parts, Config config) {
    List<Transmit> transmits = parts.transmitter.select(transmit -> true);
    ReceiveContext arrivals = parts.receiveContext;
    List<String> limits = new ArrayList<>();
    if (transmits.size() >= config.transmitSlots
        && transmits.stream().anyMatch(transmit -> transmit.entry() == null)) {
      limits.add(
          "all "
              + config.transmitSlots
              + " transmit slots are taken, so a receive that waits for a later message starves;"
              + " post receives for the earlier ones, or raise "
              + Setting.TRANSMIT_SLOTS);
    }
    if (arrivals.isEagerCreditExhausted()) {
      limits.add(
          "the "
              + config.unexpectedBytes
              + " bytes for unexpected messages are used up, so each further one holds a slot of its sender's"
              + " and a receive can starve behind them; raise "
              + Setting.UNEXPECTED_BYTES
              + " here, or "
              + Setting.TRANSMIT_SLOTS
              + " there");
    }
    if (arrivals.isRendezvousCreditExhausted()) {
      limits.add(
          "too many unmatched rendezvous requests ("
              + config.unmatchedRendezvous
              + "), so further sends stay queued at their senders"
              + " and a receive can starve behind them; post receives for the earlier ones, or raise "
              + Setting.UNEXPECTED_ANNOUNCEMENTS);
    }
    return limits;
  }

  private static String named(PostedOperation operation) {
    if (operation.label() != null) {
      return operation + " (" + operation.label() + ")";
    }
    Object context = operation.context();
    return context == null ? operation.toString() : operation + " (" + nameOf(context) + ")";
  }

  /** Any other context's {@code toString} might take a lock, while the domain's is held here. */
  private static String nameOf(Object context) {
    boolean speaks =
        context instanceof String
            || context instanceof Number
            || context instanceof Enum<?>
            || context instanceof Formattable;
    String text =
        speaks ? String.format(Locale.ROOT, "%s", context) : Objects.toIdentityString(context);
    return text.length() <= MAX_NAME_CHARS ? text : text.substring(0, MAX_NAME_CHARS) + "...";
  }

  private static <T> void list(
      StringBuilder text, List<? extends T> items, String plural, Function<T, String> line) {
    append(text, items.stream().limit(LINES_PER_KIND).map(line).toList(), items.size(), plural);
  }

  private static void append(
      StringBuilder text, List<String> firstLines, int count, String plural) {
    firstLines.forEach(line -> text.append("\n  ").append(line));
    if (count > firstLines.size()) {
      text.append("\n  and " + (count - firstLines.size()) + " more " + plural);
    }
  }
}
