package io.jfabric.testkit.conformance;

import static java.util.Map.entry;

import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.Capability;
import io.jfabric.CompletionFlag;
import io.jfabric.Counted;
import io.jfabric.EndpointType;
import io.jfabric.Hints;
import io.jfabric.Ordering;
import io.jfabric.Setting;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** A set of libfabric's words, each with its Java form. */
record Vocabulary<T>(String what, Map<String, T> words) {
  static final Vocabulary<CompletionFlag> COMPLETION_FLAGS =
      new Vocabulary<>(
          "completion flag",
          Map.of(
              "send",
              CompletionFlag.SEND,
              "recv",
              CompletionFlag.RECEIVE,
              "msg",
              CompletionFlag.MESSAGE,
              "tagged",
              CompletionFlag.TAGGED,
              "rma",
              CompletionFlag.RMA,
              "atomic",
              CompletionFlag.ATOMIC,
              "read",
              CompletionFlag.READ,
              "write",
              CompletionFlag.WRITE,
              "remote_write",
              CompletionFlag.REMOTE_WRITE,
              "remote_cq_data",
              CompletionFlag.REMOTE_DATA));

  static final Vocabulary<Counted> COUNTED =
      new Vocabulary<>(
          "kind of operation",
          Map.of(
              "send",
              Counted.SEND,
              "recv",
              Counted.RECEIVE,
              "read",
              Counted.READ,
              "write",
              Counted.WRITE,
              "remote_read",
              Counted.REMOTE_READ,
              "remote_write",
              Counted.REMOTE_WRITE));

  static final Vocabulary<Counted> DIRECTIONS =
      new Vocabulary<>("direction", Map.of("send", Counted.SEND, "recv", Counted.RECEIVE));

  static final Vocabulary<AtomicType> TYPES = ofLowerCase("type", AtomicType.values());

  static final Vocabulary<AtomicOperator> OPERATORS =
      new Vocabulary<>(
          "operator",
          Map.ofEntries(
              entry("min", AtomicOperator.MIN),
              entry("max", AtomicOperator.MAX),
              entry("sum", AtomicOperator.SUM),
              entry("prod", AtomicOperator.PRODUCT),
              entry("lor", AtomicOperator.LOGICAL_OR),
              entry("land", AtomicOperator.LOGICAL_AND),
              entry("lxor", AtomicOperator.LOGICAL_XOR),
              entry("bor", AtomicOperator.BITWISE_OR),
              entry("band", AtomicOperator.BITWISE_AND),
              entry("bxor", AtomicOperator.BITWISE_XOR),
              entry("read", AtomicOperator.READ),
              entry("write", AtomicOperator.WRITE),
              entry("cswap", AtomicOperator.SWAP_IF_EQUAL),
              entry("cswap_ne", AtomicOperator.SWAP_IF_NOT_EQUAL),
              entry("cswap_lt", AtomicOperator.SWAP_IF_LESS),
              entry("cswap_le", AtomicOperator.SWAP_IF_LESS_OR_EQUAL),
              entry("cswap_gt", AtomicOperator.SWAP_IF_GREATER),
              entry("cswap_ge", AtomicOperator.SWAP_IF_GREATER_OR_EQUAL),
              entry("mswap", AtomicOperator.MASKED_SWAP)));

  private static final Vocabulary<EndpointType> ENDPOINT_TYPES =
      new Vocabulary<>(
          "endpoint type",
          Map.of("rdm", EndpointType.RELIABLE, "connected", EndpointType.CONNECTED));

  private static final Vocabulary<Capability> CAPABILITIES =
      new Vocabulary<>(
          "capability",
          Map.of(
              "msg",
              Capability.MESSAGE,
              "tagged",
              Capability.TAGGED,
              "rma",
              Capability.RMA,
              "atomic",
              Capability.ATOMIC,
              "directed_recv",
              Capability.DIRECTED_RECEIVE,
              "source",
              Capability.SOURCE,
              "multi_recv",
              Capability.MULTI_RECEIVE,
              "rma_event",
              Capability.RMA_EVENT,
              "trigger",
              Capability.TRIGGER));

  private static final Vocabulary<Ordering> ORDERS =
      new Vocabulary<>(
          "order",
          Map.of(
              "raw",
              Ordering.READ_AFTER_WRITE,
              "waw",
              Ordering.WRITE_AFTER_WRITE,
              "saw",
              Ordering.SEND_AFTER_WRITE));

  /** Nobody drives the peer while a scenario closes an endpoint, so a longer wait gains nothing. */
  private static final Duration LINGER = Duration.ofMillis(50);

  static <E extends Enum<E>> Vocabulary<E> ofLowerCase(String what, E[] constants) {
    return new Vocabulary<>(
        what,
        Arrays.stream(constants)
            .collect(Collectors.toUnmodifiableMap(c -> c.name().toLowerCase(Locale.ROOT), c -> c)));
  }

  /** The hints that a {@code use} line stands for. */
  static Hints hints(Line line) {
    return Hints.builder()
        .endpointType(ENDPOINT_TYPES.get(line.word("rdm or connected")))
        .capabilities(
            CAPABILITIES
                .all(Line.split(line.word("the capabilities"), ','))
                .toArray(Capability[]::new))
        .ordering(ORDERS.all(line.list("order")).toArray(Ordering[]::new))
        .set(Setting.LINGER, LINGER)
        .build();
  }

  T get(String word) {
    T value = words.get(word);
    if (value == null) {
      throw Stop.malformed(
          "unknown "
              + what
              + " '"
              + word
              + "': use one of "
              + String.join(" ", new TreeSet<>(words.keySet())));
    }
    return value;
  }

  List<T> all(List<String> list) {
    return list.stream().map(this::get).distinct().toList();
  }
}
