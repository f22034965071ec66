package io.jfabric.launch;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes a rank's output on in whole lines, byte for byte. */
final class LinePump implements Runnable {
  /**
   * A longer line is passed on in pieces, so that binary output cannot fill the launcher's heap.
   */
  static final int MAX_LINE_BYTES = 16 << 20;

  /** One lock for both streams, which often share a pipe that keeps only short writes whole. */
  private static final Object WRITING = new Object();

  private final InputStream from;
  private final Sink to;
  private final byte[] prefix;
  private final ByteArrayOutputStream held = new ByteArrayOutputStream();
  private boolean atLineStart = true;

  /**
   * Takes whole lines, but for a rank's last bytes and the pieces of an overlong line. Thread-safe.
   */
  interface Sink {
    void write(Object writer, byte[] bytes) throws IOException;
  }

  LinePump(InputStream from, Sink to, String prefix) {
    this.from = from;
    this.to = to;
    this.prefix = prefix.getBytes(StandardCharsets.UTF_8);
  }

  /** Writes to a stream. A line that one rank left open is ended before another's begins. */
  static Sink into(PrintStream stream) {
    return new Sink() {
      private @Nullable Object lineOpenBy;

      @Override
      public void write(Object writer, byte[] bytes) throws IOException {
        synchronized (WRITING) {
          if (lineOpenBy != null && lineOpenBy != writer) {
            stream.write('\n');
          }
          stream.write(bytes);
          lineOpenBy = bytes[bytes.length - 1] == '\n' ? null : writer;
          if (stream.checkError()) {
            throw new IOException("it is closed or full");
          }
        }
      }
    };
  }

  static Sink into(Consumer<String> lines) {
    return (_, bytes) -> {
      synchronized (WRITING) {
        new String(bytes, StandardCharsets.UTF_8).lines().forEach(lines);
      }
    };
  }

  /** Throws {@link UncheckedIOException} if the output cannot be written. */
  @Override
  public void run() {
    byte[] chunk = new byte[1 << 16];
    for (int length = read(chunk); length >= 0; length = read(chunk)) {
      int wholeEnd = length;
      while (wholeEnd > 0 && chunk[wholeEnd - 1] != '\n') {
        wholeEnd--;
      }
      hold(chunk, 0, wholeEnd);
      if (wholeEnd > 0 || held.size() >= MAX_LINE_BYTES) {
        flush();
      }
      hold(chunk, wholeEnd, length);
    }
    flush();
  }

  private int read(byte[] chunk) {
    try {
      return from.read(chunk);
    } catch (IOException _) {
      return -1; // The rank was killed, and its pipe closed under us.
    }
  }

  private synchronized void hold(byte[] chunk, int start, int end) {
    int lineStart = start;
    for (int i = start; i < end; i++) {
      if (chunk[i] == '\n' || i == end - 1) {
        if (atLineStart) {
          held.writeBytes(prefix);
        }
        held.write(chunk, lineStart, i + 1 - lineStart);
        atLineStart = chunk[i] == '\n';
        lineStart = i + 1;
      }
    }
  }

  /** Passes on what is held, even if it is no whole line. */
  synchronized void flush() {
    try {
      if (held.size() > 0) {
        to.write(this, held.toByteArray());
        held.reset();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
