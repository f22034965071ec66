package io.jfabric.launch.host;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** Passes a rank's output on in whole lines, byte for byte. Thread-safe. */
public final class LineBuffer extends OutputStream {
  /**
   * A longer line is passed on in pieces, so that binary output cannot fill the launcher's heap.
   */
  private static final int MAX_LINE_BYTES = 16 << 20;

  private final OutputSink to;
  private final int rank;
  private final byte[] prefix;
  private final ByteArrayOutputStream held = new ByteArrayOutputStream();
  private boolean atLineStart = true;

  /** If prefixed, each line starts with the rank. */
  public LineBuffer(OutputSink to, int rank, boolean prefixed) {
    this.to = to;
    this.rank = rank;
    prefix = (prefixed ? "[" + rank + "] " : "").getBytes(StandardCharsets.UTF_8);
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    int wholeEnd = offset + length;
    while (wholeEnd > offset && bytes[wholeEnd - 1] != '\n') {
      wholeEnd--;
    }
    hold(bytes, offset, wholeEnd);
    if (wholeEnd > offset) {
      passOn();
    }
    hold(bytes, wholeEnd, offset + length);
    if (held.size() >= MAX_LINE_BYTES) {
      passOn();
    }
  }

  /** Passes on what is held, even if it is no whole line. */
  public synchronized void passOn() throws IOException {
    if (held.size() > 0) {
      byte[] bytes = held.toByteArray();
      held.reset();
      to.write(rank, bytes);
    }
  }

  private void hold(byte[] bytes, int start, int end) {
    int lineStart = start;
    for (int i = start; i < end; i++) {
      if (bytes[i] == '\n' || i == end - 1) {
        if (atLineStart) {
          held.writeBytes(prefix);
        }
        held.write(bytes, lineStart, i + 1 - lineStart);
        atLineStart = bytes[i] == '\n';
        lineStart = i + 1;
      }
    }
  }
}
