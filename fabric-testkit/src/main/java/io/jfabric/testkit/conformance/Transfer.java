package io.jfabric.testkit.conformance;

import io.jfabric.CompletionLevel;
import io.jfabric.Endpoint;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A send, receive, write or read. It goes through the short form of its verb wherever it can. */
final class Transfer implements Step {
  private enum Verb {
    SEND,
    RECEIVE,
    WRITE,
    READ
  }

  private final Verb verb;
  private final Post post;
  private final BiFunction<Run, NamedEndpoint, Post.Target> target;
  private final Function<Run, GuardedBuffer> buffer;
  private final Optional<Long> tag;
  private final long ignore;
  private final Optional<Long> data;

  Transfer(String word, Line line, boolean connected) {
    verb =
        switch (word) {
          case "recv" -> Verb.RECEIVE;
          case "read" -> Verb.READ;
          case "write", "inject-write" -> Verb.WRITE;
          default -> Verb.SEND;
        };
    post = new Post(word, line);
    target =
        switch (verb) {
          case SEND -> peerNamed(connected ? Optional.empty() : Optional.of(line.required("to")));
          case RECEIVE -> peerNamed(line.option("from"));
          case WRITE, READ -> Post.Target.parse(line);
        };
    boolean outbound = verb == Verb.SEND || verb == Verb.WRITE;
    buffer = bufferOf(line, outbound);
    data = outbound ? line.number("data") : Optional.empty();
    tag = verb == Verb.SEND || verb == Verb.RECEIVE ? line.number("tag") : Optional.empty();
    ignore = verb == Verb.RECEIVE && tag.isPresent() ? line.number("ignore").orElse(0L) : 0;
  }

  private static BiFunction<Run, NamedEndpoint, Post.Target> peerNamed(Optional<String> name) {
    return (run, endpoint) ->
        new Post.Target(
            name.map(n -> endpoint.peer(run.names().find(n, NamedEndpoint.class))).orElse(Peer.ANY),
            0,
            0);
  }

  private static Function<Run, GuardedBuffer> bufferOf(Line line, boolean outbound) {
    Optional<String> borrowed = outbound ? line.option("buffer") : Optional.empty();
    if (borrowed.isPresent()) {
      return run -> run.names().find(borrowed.get(), Named.Buffered.class).buffer();
    }
    Optional<Long> seed = outbound ? Optional.of(line.number("seed").orElse(0L)) : Optional.empty();
    GuardedBuffer.Shape shape = GuardedBuffer.Shape.parse(line.option("len").orElse("0"), seed);
    return run -> run.newBuffer(shape);
  }

  @Override
  public Result run(Run run) throws InterruptedException {
    NamedEndpoint named = post.endpoint(run);
    Endpoint endpoint = named.enabled();
    Post.Target to = target.apply(run, named);
    GuardedBuffer bytes = buffer.apply(run);
    Named.Context context = post.context(run, bytes);
    if (post.isPlain() && data.isEmpty() && bytes.pieces().size() == 1) {
      return post.submit(run, () -> tryShortForm(endpoint, bytes.first(), to, context), bytes);
    }
    Operation operation = generalForm(bytes, to);
    post.describe(run, operation, context);
    return post.submit(run, () -> endpoint.tryPost(operation), bytes);
  }

  private boolean tryShortForm(
      Endpoint endpoint, MemorySegment bytes, Post.Target to, @Nullable Object context) {
    Peer peer = to.peer();
    return switch (verb) {
      case SEND -> trySend(endpoint, bytes, peer, context);
      case RECEIVE ->
          tag.isPresent()
              ? endpoint.tryReceiveTagged(bytes, peer, tag.get(), ignore, context)
              : endpoint.tryReceive(bytes, peer, context);
      case WRITE ->
          context == null
              ? endpoint.tryInjectWrite(bytes, peer, to.key(), to.offset())
              : endpoint.tryWrite(bytes, peer, to.key(), to.offset(), context);
      case READ -> endpoint.tryRead(bytes, peer, to.key(), to.offset(), context);
    };
  }

  private boolean trySend(
      Endpoint endpoint, MemorySegment bytes, Peer peer, @Nullable Object context) {
    if (context == null) {
      return tag.isPresent()
          ? endpoint.tryInjectTagged(bytes, peer, tag.get())
          : endpoint.tryInject(bytes, peer);
    }
    return tag.isPresent()
        ? endpoint.trySendTagged(bytes, peer, tag.get(), context)
        : endpoint.trySend(bytes, peer, context);
  }

  private Operation generalForm(GuardedBuffer bytes, Post.Target to) {
    Operation blank = Operation.create();
    Operation operation =
        switch (verb) {
          case SEND -> blank.send(to.peer());
          case RECEIVE -> blank.receive(to.peer());
          case WRITE -> blank.write(to.peer(), to.key(), to.offset());
          case READ -> blank.read(to.peer(), to.key(), to.offset());
        };
    // libfabric lets a peek or a discard bring a buffer, and need not fill it.
    if (!post.has(Post.Flag.PEEK) && !post.has(Post.Flag.DISCARD)) {
      bytes.pieces().forEach(operation::buffer);
    }
    tag.ifPresent(operation::tag);
    data.ifPresent(operation::data);
    if (ignore != 0) {
      operation.ignore(ignore);
    }
    if (verb == Verb.SEND && post.has(Post.Flag.DELIVERY_COMPLETE)) {
      operation.level(CompletionLevel.DELIVERY);
    }
    return operation;
  }
}
