package io.jfabric.launch.pmi;

import static java.util.Objects.requireNonNull;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A rank's requests to its launcher, one at a time as the protocol demands. Thread-safe. */
final class PmiClient {
  private final PmiChannel channel;
  private final Consumer<String> onLoss;
  private final ReentrantLock turn = new ReentrantLock();
  private volatile CompletableFuture<PmiMessage> reply =
      CompletableFuture.completedFuture(new PmiMessage(""));
  private volatile @Nullable String ended;
  private volatile boolean leaving;

  /** Starts to read, so that a launcher's death is seen even when nothing was asked. */
  PmiClient(PmiChannel channel, Consumer<String> onLoss) {
    this.channel = channel;
    this.onLoss = onLoss;
    Thread.ofPlatform().daemon().name("fabric-pmi").start(this::readReplies);
  }

  /** Sends a request once the one before it is answered. */
  CompletableFuture<PmiMessage> send(String request) {
    turn.lock();
    try {
      await(reply);
      CompletableFuture<PmiMessage> next = new CompletableFuture<>();
      reply = next;
      if (ended != null) {
        fail(ended);
      } else {
        channel.write(request);
      }
      return next;
    } catch (IOException e) {
      fail(String.valueOf(e.getMessage()));
      return reply;
    } finally {
      turn.unlock();
    }
  }

  PmiMessage call(String request, String replyCommand) {
    return await(send(request)).expect(replyCommand);
  }

  static PmiMessage await(CompletableFuture<PmiMessage> reply) {
    try {
      return reply.join();
    } catch (CompletionException e) {
      throw new FabricException(
          ErrorCode.ECONNRESET,
          "cannot reach the launcher: " + requireNonNull(e.getCause()).getMessage(),
          e);
    }
  }

  /** Sends a last request, out of turn if need be, and gives the launcher a moment to take it. */
  void leave(String request, Duration patience) {
    leaving = true;
    try {
      CompletableFuture<PmiMessage> answer = new CompletableFuture<>();
      reply = answer;
      channel.write(request);
      answer.completeOnTimeout(new PmiMessage(""), patience.toNanos(), TimeUnit.NANOSECONDS).join();
    } catch (IOException | CompletionException _) {
      // The launcher is gone, so there is nobody left to tell.
    }
  }

  /** Ends the reader, which would delay the JVM's exit by 300 ms. */
  void stop() {
    try {
      channel.stopReading();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void readReplies() {
    String cause = "it closed the connection";
    try {
      for (PmiMessage message = channel.read(); message != null; message = channel.read()) {
        reply.complete(message);
      }
    } catch (InterruptedIOException e) {
      fail(String.valueOf(e.getMessage()));
      return;
    } catch (IOException e) {
      cause = String.valueOf(e.getMessage());
    }
    if (!leaving) {
      onLoss.accept(cause);
    }
    fail(cause);
  }

  private void fail(String cause) {
    ended = cause;
    reply.completeExceptionally(new IOException(cause));
  }
}
