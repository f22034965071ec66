package io.jfabric.launch.threads;

import io.jfabric.launch.host.LineBuffer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** One rank's standard streams. What it prints after their closing is dropped. Thread-safe. */
final class RankStreams {
  final InputStream in;

  private final LineBuffer out;
  private final LineBuffer err;
  private final Consumer<IOException> onFailure;
  private volatile boolean closed;

  RankStreams(InputStream in, LineBuffer out, LineBuffer err, Consumer<IOException> onFailure) {
    this.in = in;
    this.out = out;
    this.err = err;
    this.onFailure = onFailure;
  }

  void write(boolean isError, byte[] bytes, int offset, int length) {
    try {
      if (!closed) {
        (isError ? err : out).write(bytes, offset, length);
      }
    } catch (IOException e) {
      onFailure.accept(e);
    }
  }

  void say(String line) {
    byte[] bytes = (line + "\n").getBytes(StandardCharsets.UTF_8);
    write(true, bytes, 0, bytes.length);
  }

  void close() {
    closed = true;
    try {
      out.passOn();
      err.passOn();
    } catch (IOException e) {
      onFailure.accept(e);
    }
  }
}
