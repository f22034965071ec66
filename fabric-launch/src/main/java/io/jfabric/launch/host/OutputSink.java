package io.jfabric.launch.host;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/**
 * Takes a job's output in whole lines, but for a rank's last bytes and the pieces of an overlong
 * line. Thread-safe.
 */
public interface OutputSink {
  /** Stands for the rank in what the launcher itself writes. */
  int LAUNCHER = -1;

  void write(int rank, byte[] bytes) throws IOException;

  /** Writes a line of the launcher's own. */
  default void say(String line) {
    try {
      write(LAUNCHER, (line + "\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException _) {
      // There is nowhere else to say it; the exit code still tells.
    }
  }

  /** Writes to a stream. A line that one rank left open is ended before another's begins. */
  static OutputSink into(PrintStream stream) {
    return new OutputSink() {
      private boolean lineIsOpen;
      private int lastRank;

      @Override
      public void write(int rank, byte[] bytes) throws IOException {
        synchronized (Streams.WRITING) {
          if (lineIsOpen && lastRank != rank) {
            stream.write('\n');
          }
          stream.write(bytes);
          lineIsOpen = bytes[bytes.length - 1] != '\n';
          lastRank = rank;
          if (stream.checkError()) {
            throw new IOException("the launcher's output is closed or full");
          }
        }
      }
    };
  }

  /** Hands lines over one at a time. */
  static OutputSink into(Consumer<String> lines) {
    return (_, bytes) -> {
      synchronized (Streams.WRITING) {
        new String(bytes, StandardCharsets.UTF_8).lines().forEach(lines);
      }
    };
  }
}
