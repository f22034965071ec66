package io.jfabric.testkit.conformance;

import io.jfabric.Operation;
import io.jfabric.Peer;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What all posts share: the endpoint, the context, flags, a trigger, and trying until accepted. */
final class Post {
  enum Flag {
    COMPLETION,
    INJECT,
    DELIVERY_COMPLETE,
    MULTI_RECV,
    PEEK,
    CLAIM,
    DISCARD,
    NONE
  }

  private static final Vocabulary<Flag> FLAGS = Vocabulary.ofLowerCase("flag", Flag.values());

  private final String endpointName;
  private final @Nullable String contextName;
  private final List<Flag> flags;
  private final Optional<Trigger> trigger;

  private record Trigger(String counter, long threshold) {
    static Trigger parse(String text) {
      List<String> parts = Line.split(text, ':');
      if (parts.size() != 2) {
        throw Stop.malformed("after= takes COUNTER:THRESHOLD, not '" + text + "'");
      }
      return new Trigger(parts.getFirst(), Numbers.parse(parts.getLast()));
    }
  }

  /** Where a read, write or atomic goes. */
  record Target(Peer peer, long key, long offset) {
    static BiFunction<Run, NamedEndpoint, Target> parse(Line line) {
      String name = line.required("region");
      long offset = signed(line.number("offset").orElse(0L));
      boolean wrongKey = line.has("key", "wrong");
      return (run, endpoint) -> {
        Named.Region region = run.names().find(name, Named.Region.class);
        return new Target(
            endpoint.peer(region.owner()),
            wrongKey ? unusedKey(run, region.key) : region.key,
            offset);
      };
    }

    /**
     * The API's offsets end at 2^63. One beyond becomes one just short of that, aligned as it was.
     */
    private static long signed(long offset) {
      return offset >= 0 ? offset : Long.MAX_VALUE - (~offset & 0xFF);
    }

    private static long unusedKey(Run run, long near) {
      List<Long> used =
          run.names().resources(Named.Region.class).stream().map(region -> region.key).toList();
      long key = near;
      while (used.contains(key)) {
        key++;
      }
      return key;
    }
  }

  Post(String verb, Line line) {
    boolean hasContext = !verb.startsWith("inject");
    endpointName = line.word("the endpoint");
    contextName = hasContext ? line.word("the context") : null;
    if ("-".equals(contextName)) {
      throw Stop.malformed("'-' stands for no context, so it cannot name one");
    }
    flags = hasContext ? FLAGS.all(line.list("flags")) : List.of();
    trigger =
        hasContext && !verb.equals("recv")
            ? line.option("after").map(Trigger::parse)
            : Optional.empty();
  }

  /** Providers disagree on what {@code fi_cancel} returns, so only its completions are judged. */
  static Step cancel(Line line) {
    String endpoint = line.word("the endpoint");
    String context = line.word("the context");
    return Step.of(
        run ->
            run.names()
                .findOpen(endpoint, NamedEndpoint.class)
                .enabled()
                .cancel(run.names().find(context, Named.Context.class)));
  }

  NamedEndpoint endpoint(Run run) {
    return run.names().findOpen(endpointName, NamedEndpoint.class);
  }

  boolean has(Flag flag) {
    return flags.contains(flag);
  }

  /** Whether the line asks for nothing that a verb's short form lacks. */
  boolean isPlain() {
    return flags.isEmpty() && trigger.isEmpty();
  }

  /** Gives the line's context its new buffer; null for an inject. */
  Named.@Nullable Context context(Run run, GuardedBuffer buffer) {
    if (contextName == null) {
      return null;
    }
    if (!run.names().contains(contextName)) {
      run.names().declare(new Named.Context(contextName, buffer));
    }
    Named.Context context = run.names().find(contextName, Named.Context.class);
    context.reuse(buffer);
    return context;
  }

  /** Adds the context, flags and trigger. A level is left to sends: the rest always deliver. */
  void describe(Run run, Operation operation, Named.@Nullable Context context) {
    if (context == null) {
      operation.inject().noCompletion();
    }
    operation.context(context);
    for (Flag flag : flags) {
      switch (flag) {
        case COMPLETION -> operation.completion();
        case INJECT -> operation.inject();
        case MULTI_RECV -> operation.multiReceive();
        case PEEK -> operation.peek();
        case CLAIM -> operation.claim();
        case DISCARD -> operation.discard();
        case DELIVERY_COMPLETE, NONE -> {}
      }
    }
    trigger.ifPresent(
        after ->
            operation.after(
                run.names().findOpen(after.counter, NamedCounter.class).counter, after.threshold));
  }

  /** Tries until there is room, then overwrites a source that was injected. */
  Result submit(Run run, BooleanSupplier attempt, GuardedBuffer source)
      throws InterruptedException {
    if (!run.rounds().await(attempt)) {
      return Result.AGAIN;
    }
    if (contextName == null || has(Flag.INJECT)) {
      source.scribble();
    }
    return Result.OK;
  }
}
