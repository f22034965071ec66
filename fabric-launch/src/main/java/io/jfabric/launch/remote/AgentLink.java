package io.jfabric.launch.remote;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Either end of the frames between the launcher and an agent. Sending never waits, so a host that
 * has vanished holds nobody up; acknowledgements bound the input and output that are under way.
 */
final class AgentLink {
  /** The agent's first line. Whatever the user's login scripts print comes before it. */
  static final String GREETING = "jfabric agent, protocol ";

  static final String VERSION = "1";

  private static final Duration HEARTBEAT = Duration.ofSeconds(1);
  private static final Frame LAST = Frame.of(Frame.Kind.HEARTBEAT);

  private final DataInputStream in;
  private final BlockingQueue<Frame> unsent = new LinkedBlockingQueue<>();
  private final AtomicLong silentBeats = new AtomicLong();
  private volatile boolean closed;

  AgentLink(InputStream in, OutputStream out) {
    this.in = new DataInputStream(in);
    Thread.ofPlatform().daemon().name("fabric-agent-send").start(() -> sendAll(out));
  }

  void send(Frame frame) {
    if (!closed) {
      unsent.add(frame);
    }
  }

  /** For one thread. Throws once the other end has gone. */
  Frame receive() throws IOException {
    while (true) {
      int code = in.readUnsignedByte();
      int rank = in.readInt();
      int length = in.readInt();
      if (code >= Frame.Kind.values().length || length < 0) {
        throw new ProtocolException("something else has written to the remote shell's output");
      }
      var payload = new byte[length];
      // In pieces, since a long frame on a slow network is no silence.
      for (int done = 0; done < length; done += 1 << 16) {
        in.readFully(payload, done, Math.min(1 << 16, length - done));
        silentBeats.set(0);
      }
      silentBeats.set(0);
      if (Frame.Kind.values()[code] != Frame.Kind.HEARTBEAT) {
        return new Frame(Frame.Kind.values()[code], rank, payload);
      }
    }
  }

  /**
   * Sends heartbeats, and acts once if nothing comes for the given time. It counts its own beats
   * rather than read a clock, so that a pause of this process accuses nobody.
   */
  void watch(Duration timeout, Runnable onSilence) {
    Thread.ofPlatform()
        .daemon()
        .name("fabric-agent-watch")
        .start(
            () -> {
              try {
                while (!closed && silentBeats.getAndIncrement() <= timeout.dividedBy(HEARTBEAT)) {
                  send(Frame.of(Frame.Kind.HEARTBEAT));
                  Thread.sleep(HEARTBEAT);
                }
              } catch (InterruptedException e) {
                throw new AssertionError("nothing interrupts this thread", e);
              }
              if (!closed) {
                onSilence.run();
              }
            });
  }

  /** Closes the output after what has been sent, without waiting. */
  void close() {
    closed = true;
    unsent.add(LAST);
  }

  private void sendAll(OutputStream stream) {
    try (var out = new DataOutputStream(new BufferedOutputStream(stream))) {
      for (Frame frame = unsent.take(); frame != LAST; frame = unsent.take()) {
        out.writeByte(frame.kind().ordinal());
        out.writeInt(frame.rank());
        out.writeInt(frame.payload().length);
        out.write(frame.payload());
        if (unsent.isEmpty()) {
          out.flush();
        }
      }
    } catch (IOException | InterruptedException _) {
      // The other end has gone, which the receiving thread reports.
    }
  }
}
