package io.jfabric.testkit.conformance;

import static java.util.Objects.requireNonNull;

import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** The lines that read a completion queue by hand, and those on what is left pending. */
final class QueueCommands {
  private static final int MAX_BATCH = 65_536;

  private QueueCommands() {}

  static Step read(Line line) {
    String name = line.word("the queue");
    int count = count(line);
    boolean waits = !line.expected().matches(Result.AGAIN);
    return run -> {
      Named.Completions queue = open(run, name);
      AtomicReference<Result> last = new AtomicReference<>(Result.AGAIN);
      boolean ended =
          run.rounds()
              .await(
                  () -> {
                    last.set(readBatch(run, queue, count));
                    return !waits || !Result.AGAIN.equals(last.get());
                  });
      return ended ? requireNonNull(last.get()) : Result.AGAIN;
    };
  }

  static Step readError(Line line) {
    String name = line.word("the queue");
    return run -> {
      Named.Completions queue = open(run, name);
      Completion entry = queue.queue.readError(Completion.create());
      if (entry == null) {
        return Result.AGAIN;
      }
      run.pending().add(queue, entry);
      return Result.of(1);
    };
  }

  /** The API waits for one entry, so the rest of a batch is a read. */
  static Step await(Line line) {
    String name = line.word("the queue");
    int count = count(line);
    Duration timeout =
        Duration.ofMillis(Numbers.within(line.required("timeout"), 0, Integer.MAX_VALUE));
    return run -> {
      Named.Completions queue = open(run, name);
      Completion first = Completion.create();
      return switch (queue.queue.await(first, timeout)) {
        case EMPTY -> Result.AGAIN;
        case ERROR_AVAILABLE -> Result.ERROR_AVAILABLE;
        case COMPLETED -> {
          run.pending().add(queue, first);
          yield Result.of(1 + (count > 1 ? readBatch(run, queue, count - 1).value() : 0));
        }
      };
    };
  }

  static Step ignore(Line line) {
    String name = line.word("the endpoint");
    return Step.of(run -> run.names().find(name, Named.Owner.class).ignore());
  }

  static Step expectNothing(Line line) {
    Optional<String> name = line.optionalWord();
    return Step.of(
        run -> {
          Named.Owner only = name.map(n -> run.names().find(n, Named.Owner.class)).orElse(null);
          run.rounds().settle();
          run.pending()
              .requireNone(owner -> only == null ? !owner.isIgnored() : owner == only, "more");
        });
  }

  @SuppressWarnings("deprecation") // Scenarios record fi_cq_read, which stops before an error.
  private static Result readBatch(Run run, Named.Completions queue, int count) {
    Completion[] entries =
        Stream.generate(Completion::create).limit(count).toArray(Completion[]::new);
    int read = queue.queue.read(entries);
    for (int i = 0; i < read; i++) {
      run.pending().add(queue, entries[i]);
    }
    return switch (read) {
      case CompletionQueue.ERROR_AVAILABLE -> Result.ERROR_AVAILABLE;
      case 0 -> Result.AGAIN;
      default -> Result.of(read);
    };
  }

  private static int count(Line line) {
    return Numbers.within(line.option("count").orElse("1"), 1, MAX_BATCH);
  }

  private static Named.Completions open(Run run, String name) {
    return run.names().findOpen(run.names().queueName(name), Named.Completions.class);
  }
}
