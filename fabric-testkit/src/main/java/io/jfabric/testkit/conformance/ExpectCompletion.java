package io.jfabric.testkit.conformance;

import static java.util.Objects.requireNonNull;

import io.jfabric.CompletionFlag;
import io.jfabric.Peer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code expect done}, {@code expect error} and {@code expect released}. */
final class ExpectCompletion implements Step {
  private static final String NO_CONTEXT = "-";

  private final Pending.Kind kind;
  private final String queueName;
  private final List<String> contexts;
  private final List<Flag> flags = new ArrayList<>();
  private final Optional<String> error;
  private final Optional<String> from;
  private final Map<String, Long> numbers = new HashMap<>();

  ExpectCompletion(Pending.Kind kind, Line line) {
    this.kind = kind;
    queueName = line.word("the queue");
    contexts = Line.split(line.word("the contexts"), ',');
    error =
        kind == Pending.Kind.ERROR ? line.option("err").map(Expected::errorName) : Optional.empty();
    from = kind == Pending.Kind.RELEASED ? Optional.empty() : line.option("from");
    if (kind == Pending.Kind.RELEASED) {
      return;
    }
    for (String key : List.of("len", "olen", "tag", "data", "offset")) {
      line.number(key).ifPresent(value -> numbers.put(key, value));
    }
    if (numbers.containsKey("offset") && contexts.stream().allMatch(NO_CONTEXT::equals)) {
      throw Stop.malformed("offset= needs a context, whose buffer it counts in");
    }
    for (String flag : line.list("flags")) {
      boolean set = !flag.startsWith("!");
      expectFlag(set ? flag : flag.substring(1), set);
    }
    if (numbers.containsKey("data")) {
      expectFlag("remote_cq_data", true);
    }
  }

  private void expectFlag(String word, boolean set) {
    CompletionFlag flag = Vocabulary.COMPLETION_FLAGS.get(word);
    flags.add(new Flag(word, flag, set));
  }

  private record Flag(String word, CompletionFlag flag, boolean set) {}

  @Override
  public Result run(Run run) throws InterruptedException {
    Names names = run.names();
    Named.Completions queue = names.find(names.queueName(queueName), Named.Completions.class);
    Optional<Peer> source =
        from.filter(name -> !name.equals("unknown"))
            .flatMap(
                name ->
                    ((NamedEndpoint) queue.owner())
                        .findPeer(names.find(name, NamedEndpoint.class)));
    for (String name : contexts) {
      Named.Context context =
          name.equals(NO_CONTEXT) ? null : names.find(name, Named.Context.class);
      Pending.Entry entry =
          run.pending()
              .take(
                  run.rounds(),
                  queue,
                  Pending.Entry.class,
                  e -> selects(e, context),
                  "'" + kind.word() + "' entry for " + name);
      check(entry);
      // By index, as libfabric reports it: the peer may have been removed and inserted since.
      Optional<Integer> index =
          Optional.ofNullable(entry.source()).map(Peer::index).filter(i -> i >= 0);
      if (from.isPresent() && !index.equals(source.map(Peer::index))) {
        throw Stop.failed(
            "the source is "
                + index.map(i -> "index " + i).orElse("unknown")
                + ", expected "
                + from.get()
                + ", in "
                + entry);
      }
    }
    return Result.OK;
  }

  private boolean selects(Pending.Entry entry, Named.@Nullable Context context) {
    if (entry.context() != context
        || (entry.kind() == Pending.Kind.RELEASED) != (kind == Pending.Kind.RELEASED)) {
      return false;
    }
    return context == null ? agrees("data", entry.data()) : agrees("offset", entry.offset());
  }

  private void check(Pending.Entry entry) {
    if (entry.kind() != kind) {
      throw Stop.failed("expected " + kind.word() + ", got " + entry);
    }
    if (error.isPresent() && !error.get().equals(entry.error())) {
      throw Stop.failed("expected err=" + error.get() + ", got " + entry);
    }
    for (Flag flag : flags) {
      if (entry.flags().contains(flag.flag) != flag.set) {
        throw Stop.failed(
            "expected the flag " + flag.word + (flag.set ? " set" : " clear") + ", got " + entry);
      }
    }
    checkNumber("len", entry.length(), entry);
    checkNumber("olen", entry.overflowLength(), entry);
    checkNumber("tag", entry.tag(), entry);
    checkNumber("data", entry.data(), entry);
  }

  private boolean agrees(String key, long actual) {
    return numbers.getOrDefault(key, actual) == actual;
  }

  private void checkNumber(String key, long actual, Pending.Entry entry) {
    if (!agrees(key, actual)) {
      throw Stop.failed(
          key
              + " is "
              + Long.toUnsignedString(actual)
              + ", expected "
              + Long.toUnsignedString(requireNonNull(numbers.get(key)))
              + ", in "
              + entry);
    }
  }
}
