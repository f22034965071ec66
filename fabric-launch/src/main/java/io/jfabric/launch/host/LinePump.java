package io.jfabric.launch.host;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Passes a rank's output on in whole lines, byte for byte. */
final class LinePump implements Runnable {
  /**
   * A longer line is passed on in pieces, so that binary output cannot fill the launcher's heap.
   */
  static final int MAX_LINE_BYTES = 16 << 20;

  private final InputStream from;
  private final OutputSink to;
  private final int rank;
  private final byte[] prefix;
  private final ByteArrayOutputStream held = new ByteArrayOutputStream();
  private boolean atLineStart = true;

  LinePump(InputStream from, OutputSink to, int rank, String prefix) {
    this.from = from;
    this.to = to;
    this.rank = rank;
    this.prefix = prefix.getBytes(StandardCharsets.UTF_8);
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
        to.write(rank, held.toByteArray());
        held.reset();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
