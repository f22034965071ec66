package io.jfabric.core.future;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.AsyncEndpoint;
import io.jfabric.Completion;
import io.jfabric.CompletionFlag;
import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.ReceivedMessage;
import io.jfabric.core.completion.PostedOperation;
import io.jfabric.core.progress.DomainLock;
import io.jfabric.internal.InPlaceEntry;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Posts that complete in place, and whose entries then complete futures. */
public final class CoreAsyncEndpoint implements AsyncEndpoint {
  private final DomainLock lock;
  private final BiConsumer<Operation, InPlaceEntry> posts;
  private final Function<InPlaceEntry, @Nullable PostedOperation> operations;
  private final Callbacks callbacks;
  private final FutureWaits waits;

  /** The functions post an operation to end in an entry, and find it again, under the lock. */
  public CoreAsyncEndpoint(
      DomainLock lock,
      BiConsumer<Operation, InPlaceEntry> posts,
      Function<InPlaceEntry, @Nullable PostedOperation> operations,
      Callbacks callbacks,
      FutureWaits waits) {
    this.lock = lock;
    this.posts = posts;
    this.operations = operations;
    this.callbacks = callbacks;
    this.waits = waits;
  }

  @Override
  public CompletableFuture<Completion> perform(Operation operation) {
    return new PlainCall().post(operation);
  }

  @Override
  public CompletableFuture<ReceivedMessage> receiveMessage(Peer source, int maxBytes) {
    return new MessageCall(maxBytes).start(Operation.create().receive(source));
  }

  @Override
  public CompletableFuture<ReceivedMessage> receiveTaggedMessage(
      Peer source, long tag, long ignore, int maxBytes) {
    return new MessageCall(maxBytes)
        .start(Operation.create().receive(source).tag(tag).ignore(ignore));
  }

  @Override
  public <T extends @Nullable Object> CompletableFuture<T> adopt(CompletableFuture<T> future) {
    CompletableFuture<T> adopted = new DomainFuture<>(waits);
    var _ =
        future.whenComplete(
            (result, cause) -> {
              if (cause == null) {
                adopted.complete(result);
              } else {
                adopted.completeExceptionally(cause);
              }
            });
    return adopted;
  }

  /** One future, and the operation that is under way for it. */
  private abstract class Call<T> {
    final InPlaceEntry entry = new InPlaceEntry();
    final OperationFuture<T> future = new OperationFuture<>(waits, () -> lock.call(this::abandon));

    /** The operation has ended. Called without the lock. */
    abstract void onEnd();

    final CompletableFuture<T> post(Operation operation) {
      lock.run(
          () -> {
            entry.waiter = null;
            posts.accept(operation, entry);
            if (entry.isDone()) {
              callbacks.add(this::onEnd);
            } else {
              entry.waiter = () -> callbacks.add(this::onEnd);
            }
          });
      return future;
    }

    final void failAsEntry() {
      future.fail(new FabricException(entry.error(), entry.errorMessage()));
    }

    private boolean abandon() {
      PostedOperation operation = operations.apply(entry);
      if (operation == null) {
        return false;
      }
      entry.waiter = null;
      operation.abandon();
      return true;
    }
  }

  private final class PlainCall extends Call<Completion> {
    @Override
    void onEnd() {
      if (entry.failed()) {
        failAsEntry();
      } else {
        future.succeed(entry);
      }
    }
  }

  /** Claims a message to learn its size, and then receives or discards it. */
  private final class MessageCall extends Call<ReceivedMessage> {
    private final int maxBytes;
    private boolean claimed;
    private @Nullable MemorySegment bytes;
    private String refusal = "";

    MessageCall(int maxBytes) {
      if (maxBytes < 0) {
        throw new IllegalArgumentException("maxBytes is " + maxBytes + "; give 0 or more");
      }
      this.maxBytes = maxBytes;
    }

    CompletableFuture<ReceivedMessage> start(Operation receive) {
      return post(receive.peek().claim().untilMatched().context(this));
    }

    @Override
    void onEnd() {
      // The result names the sender by its address, so an unknown one is no failure.
      if (entry.failed() && entry.error() != ErrorCode.EADDRNOTAVAIL) {
        failAsEntry();
      } else if (!claimed) {
        claimed = true;
        takeClaimed();
      } else if (bytes == null) {
        future.fail(new FabricException(ErrorCode.ETRUNC, refusal));
      } else {
        future.succeed(new ReceivedMessage(bytes, entry.tag(), entry.data(), sender()));
      }
    }

    private void takeClaimed() {
      Operation receive = Operation.create().receive(Peer.ANY).claim().context(this);
      if (entry.has(CompletionFlag.TAGGED)) {
        receive.tag(entry.tag());
      }
      bytes = allocate(entry.length());
      try {
        var _ = post(bytes == null ? receive.discard() : receive.buffer(bytes));
      } catch (IllegalStateException | IllegalArgumentException gone) {
        future.fail(
            new FabricException(
                ErrorCode.ECANCELED,
                "the message from " + sender() + " was dropped before it could be received",
                gone));
      }
    }

    private @Nullable MemorySegment allocate(long lengthBytes) {
      String reason = "maxBytes is " + maxBytes + "; raise it, or send less";
      if (lengthBytes <= maxBytes) {
        try {
          return MemorySegment.ofArray(new byte[(int) lengthBytes]);
        } catch (OutOfMemoryError _) {
          reason = "the heap has no room for it; raise -Xmx";
        }
      }
      refusal =
          "a message of " + lengthBytes + " bytes from " + sender() + " was dropped: " + reason;
      return null;
    }

    private Address sender() {
      return requireNonNull(entry.peerAddress());
    }

    @Override
    public String toString() {
      return "a message of unknown size";
    }
  }
}
