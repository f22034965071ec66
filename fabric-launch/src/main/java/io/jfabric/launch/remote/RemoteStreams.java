package io.jfabric.launch.remote;

import io.jfabric.launch.host.Streams;
import io.jfabric.launch.pmi.RankEvents;
import io.jfabric.launch.remote.Frame.Kind;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;

/**
 * The launcher's end of another host's standard streams. They have threads of their own, so that a
 * slow reader or writer does not hold up PMI or the end of the job.
 */
final class RemoteStreams {
  private static final int INPUT_WINDOW = 4;

  private final Streams streams;
  private final RankEvents events;
  private final BlockingQueue<Frame> output = new LinkedBlockingQueue<>();
  private final Semaphore inputCredit = new Semaphore(INPUT_WINDOW);
  private final CountDownLatch outputEnded = new CountDownLatch(1);

  RemoteStreams(Streams streams, RankEvents events) {
    this.streams = streams;
    this.events = events;
  }

  void start(AgentLink link, boolean hasRankZero) {
    Thread.ofPlatform().daemon().name("fabric-output").start(() -> writeOutput(link));
    if (hasRankZero) {
      Thread.ofPlatform().daemon().name("fabric-input").start(() -> sendInput(link));
    }
  }

  /** Takes {@code OUT}, {@code ERR}, {@code OUTPUT_ENDED} and {@code INPUT_TAKEN}. */
  void received(Frame frame) {
    if (frame.kind() == Kind.INPUT_TAKEN) {
      inputCredit.release();
    } else {
      output.add(frame);
    }
  }

  void awaitOutput() throws InterruptedException {
    outputEnded.await();
  }

  private void writeOutput(AgentLink link) {
    try {
      for (Frame frame = output.take(); frame.kind() != Kind.OUTPUT_ENDED; frame = output.take()) {
        try {
          (frame.kind() == Kind.OUT ? streams.out() : streams.err())
              .write(frame.rank(), frame.payload());
        } catch (IOException | RuntimeException | AssertionError e) {
          events.failed(
              frame.rank(), "wrote output that could not be passed on: " + e.getMessage());
        }
        link.send(Frame.of(Kind.OUTPUT_TAKEN));
      }
    } catch (InterruptedException e) {
      throw new AssertionError("nothing interrupts this thread", e);
    } finally {
      outputEnded.countDown();
    }
  }

  private void sendInput(AgentLink link) {
    File file = streams.input().file();
    try {
      if (streams.input() == Redirect.INHERIT) {
        send(System.in, link);
      } else if (file != null) {
        try (InputStream in = new FileInputStream(file)) {
          send(in, link);
        }
      }
    } catch (IOException e) {
      events.failed(0, "could not be given its input: " + e.getMessage());
    }
    link.send(Frame.of(Kind.INPUT));
  }

  private void send(InputStream in, AgentLink link) throws IOException {
    byte[] chunk = new byte[1 << 16];
    for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
      inputCredit.acquireUninterruptibly();
      link.send(new Frame(Kind.INPUT, 0, Arrays.copyOf(chunk, length)));
    }
  }
}
