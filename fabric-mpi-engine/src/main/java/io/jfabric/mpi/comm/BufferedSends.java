package io.jfabric.mpi.comm;

import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Transfer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One rank's buffered sends. The attached buffer is their budget: the copies are made in scratch
 * memory, where they cannot fragment it, and no overhead is charged.
 */
public final class BufferedSends {
  /** Room may be due from messages that have been received, of which word is still under way. */
  private static final Duration WAIT_FOR_ROOM = Duration.ofMillis(2);

  /** Open MPI sends this much at once, without looking for an attached buffer. */
  private static final int UNATTACHED_LIMIT_BYTES = 4096;

  private final Engine engine;
  private final AtomicLong heldBytes = new AtomicLong();
  private @Nullable Object attached;
  private long budget;

  BufferedSends(Engine engine) {
    this.engine = engine;
  }

  public void attach(@Nullable Object buffer, long bytes) {
    if (buffer == null || attached != null) {
      throw Errors.raise(
          ErrorClass.ERR_BUFFER,
          buffer == null ? "the buffer is null" : "a buffer is attached already; detach it first");
    }
    attached = buffer;
    budget = bytes;
  }

  /**
   * Attaches a buffer, whose room adds to that of any others. One {@link #detach} ends them all.
   */
  public void attachAnother(@Nullable Object buffer, long bytes) {
    if (attached == null || buffer == null) {
      attach(buffer, bytes);
    } else {
      budget += bytes;
    }
  }

  public @Nullable Object detach() {
    engine.progress().awaitCondition(() -> heldBytes.get() == 0, "MPI_Buffer_detach");
    Object buffer = attached;
    attached = null;
    budget = 0;
    return buffer;
  }

  public void send(
      Communicator c, String call, View view, int count, TypeMap type, int dest, int tag) {
    long bytes = count * type.size();
    reserve(c, call, bytes);
    Transfer send = c.transfer(type, false);
    send.payload().bind(view, 0, count, type).load().detach();

    send.start(call, Transfer.Mode.SEND, c.channel, dest, tag)
        .whenDone(
            sent -> {
              heldBytes.addAndGet(-bytes);
              sent.reportIfAbandoned();
            });
    engine.progress().poll();
  }

  private void reserve(Communicator c, String call, long bytes) {
    if (attached == null && bytes <= UNATTACHED_LIMIT_BYTES) {
      c.warnUnportable(
          "a buffered send needs an attached buffer; attach one that holds the message and BSEND_OVERHEAD");
      heldBytes.addAndGet(bytes);
      return;
    }

    while (heldBytes.addAndGet(bytes) > budget) {
      long held = heldBytes.addAndGet(-bytes);
      if (bytes > budget
          || !engine
              .progress()
              .awaitCondition(() -> heldBytes.get() + bytes <= budget, call, WAIT_FOR_ROOM)) {
        throw c.fail(
            ErrorClass.ERR_BUFFER,
            "a buffered send needs "
                + bytes
                + " bytes but "
                + (budget - held)
                + " of the "
                + budget
                + " attached are free; attach a larger buffer");
      }
    }
  }
}
