package io.jfabric.mpi.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes the library's own short texts from any process, during any progress. */
public final class StandingReceive {
  public static final int MAX_BYTES = 4096;

  private final Engine engine;
  private final String call;
  private final Channel channel;
  private final Traffic traffic;
  private final Consumer<String> taker;
  private final byte[] arriving = new byte[MAX_BYTES];
  private @Nullable Transfer receive;

  /** The texts have the tag 0. The taker runs under the guard. */
  public StandingReceive(
      Engine engine, String call, Channel channel, Traffic traffic, Consumer<String> taker) {
    this.engine = engine;
    this.call = call;
    this.channel = channel;
    this.traffic = traffic;
    this.taker = taker;
  }

  public void start() {
    engine.guard().run(this::receiveNext);
  }

  /** Call it under the guard. */
  public void stop() {
    if (receive != null) {
      receive.cancel();
    }
  }

  private void receiveNext() {
    Transfer next = post();
    // In a loop, since thousands may have come while the program was computing.
    while (next.isDone()) {
      boolean goesOn = take(next);
      next.recycle();
      if (!goesOn) {
        return;
      }
      next = post();
    }
    receive = next;
    next.whenDone(
        ended -> {
          receive = null;
          if (take(ended)) {
            receiveNext();
          }
        });
  }

  private Transfer post() {
    return engine
        .transfer(arriving)
        .start(call, Transfer.Mode.RECEIVE, channel, traffic, TagLayout.ANY, 0);
  }

  private boolean take(Transfer ended) {
    if (ended.failure() != null || ended.isCancelled()) {
      return false;
    }
    taker.accept(new String(arriving, 0, (int) ended.matchedBytes(), UTF_8));
    return true;
  }
}
