package io.jfabric.core;

import io.jfabric.Setting;
import java.util.Formattable;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;

/** Says what an endpoint is waiting for, from whom, and which limit is in the way. */
final class PendingReport {
  private static final int MAX_NAME_CHARS = 160;
  private static final int LINES_PER_KIND = 8;

  private PendingReport() {}

  static String of(CoreEndpoint endpoint) {
    StringBuilder text = new StringBuilder(endpoint + ":");
    int headingLength = text.length();
    List<Transmit> transmits = endpoint.transmitter.select(transmit -> true);
    list(
        text,
        endpoint.receives.select(receive -> true),
        "receives",
        receive ->
            named(receive)
                + (receive.node.isLinked() ? " waits for a message" : " waits for its bytes"));
    list(
        text,
        transmits,
        "transmits",
        transmit -> named(transmit) + " waits for " + transmit.stage.awaited);
    list(
        text,
        endpoint.peers.remotes().stream()
            .flatMap(remote -> remote.messages.toList().stream())
            .toList(),
        "unexpected messages",
        message -> (message.isClaimed() ? "claimed " : "unexpected ") + message);
    Config config = endpoint.domain.config;
    if (transmits.size() >= config.transmitSlots) {
      text.append(
          "\n  all "
              + config.transmitSlots
              + " transmit slots are taken, so a receive that waits for a later message starves;"
              + " post receives for the earlier ones, or raise "
              + Setting.TRANSMIT_SLOTS);
    }
    if (endpoint.credits.isExhausted()) {
      text.append(
          "\n  the "
              + config.unexpectedBytes
              + " bytes for unexpected messages are used up, so each further one holds a slot of its sender's"
              + " and a receive can starve behind them; raise "
              + Setting.UNEXPECTED_BYTES
              + " here, or "
              + Setting.TRANSMIT_SLOTS
              + " there");
    }
    if (endpoint.announcements.isExhausted()) {
      text.append(
          "\n  the "
              + config.unexpectedAnnouncements
              + " places for announcements are taken, so further sends stay queued at their senders"
              + " and a receive can starve behind them; post receives for the earlier ones, or raise "
              + Setting.UNEXPECTED_ANNOUNCEMENTS);
    }
    list(
        text,
        endpoint.peers.channels().stream()
            .filter(channel -> !channel.permits.hasOne() && !channel.outbox.isClear())
            .toList(),
        "such peers",
        channel ->
            channel.remote.address
                + " takes no more announcements for now; it must make progress, post receives, or raise "
                + Setting.UNEXPECTED_ANNOUNCEMENTS);
    return text.length() == headingLength ? text + " nothing is pending" : text.toString();
  }

  private static String named(PostedOperation operation) {
    if (operation.label != null) {
      return operation + " (" + operation.label + ")";
    }
    return operation.context == null
        ? operation.toString()
        : operation + " (" + nameOf(operation.context) + ")";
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
      StringBuilder text, List<T> items, String plural, Function<T, String> line) {
    items.stream()
        .limit(LINES_PER_KIND)
        .forEach(item -> text.append("\n  ").append(line.apply(item)));
    if (items.size() > LINES_PER_KIND) {
      text.append("\n  and " + (items.size() - LINES_PER_KIND) + " more " + plural);
    }
  }
}
