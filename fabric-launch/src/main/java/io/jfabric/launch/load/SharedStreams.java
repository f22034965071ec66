package io.jfabric.launch.load;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.function.Supplier;

/** Standard streams that look up their target at each use, and that no rank can close for all. */
final class SharedStreams {
  private SharedStreams() {}

  interface Shared {
    /** The JVM's stream before any rank had set one. */
    Object original();
  }

  static PrintStream output(PrintStream original, Supplier<PrintStream> target) {
    return new Output(original, target);
  }

  static InputStream input(InputStream original, Supplier<InputStream> source) {
    return new Input(original, source);
  }

  private static final class Output extends PrintStream implements Shared {
    private final PrintStream original;

    Output(PrintStream original, Supplier<PrintStream> target) {
      super(
          new OutputStream() {
            @Override
            public void write(int value) {
              target.get().write(value);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
              target.get().write(bytes, offset, length);
            }

            @Override
            public void flush() {
              target.get().flush();
            }
          },
          false,
          original.charset());
      this.original = original;
    }

    @Override
    public Object original() {
      return original;
    }

    @Override
    public void close() {
      flush();
    }
  }

  private static final class Input extends InputStream implements Shared {
    private final InputStream original;
    private final Supplier<InputStream> source;

    Input(InputStream original, Supplier<InputStream> source) {
      this.original = original;
      this.source = source;
    }

    @Override
    public Object original() {
      return original;
    }

    @Override
    public int read() throws IOException {
      return source.get().read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return source.get().read(bytes, offset, length);
    }

    @Override
    public int available() throws IOException {
      return source.get().available();
    }
  }
}
