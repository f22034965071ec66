package io.jfabric.launch.load;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.function.Supplier;

/** A standard output for ranks in one JVM, which looks up the caller's target at each use. */
public final class ForwardingPrintStream extends PrintStream {
  /** Closing closes the caller's target, unless that is {@code shared}. */
  public ForwardingPrintStream(PrintStream shared, Supplier<? extends OutputStream> target) {
    super(new Bytes(shared, target), false, shared.charset());
  }

  /** Stays open itself, for the other ranks. */
  @Override
  public void close() {
    try {
      out.close();
    } catch (IOException e) {
      setError();
    }
  }

  private static final class Bytes extends OutputStream {
    private final OutputStream shared;
    private final Supplier<? extends OutputStream> target;

    Bytes(OutputStream shared, Supplier<? extends OutputStream> target) {
      this.shared = shared;
      this.target = target;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      target.get().write(bytes, offset, length);
    }

    @Override
    public void flush() throws IOException {
      target.get().flush();
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void close() throws IOException {
      OutputStream own = target.get();
      own.flush();
      if (own != shared) {
        own.close();
      }
    }
  }
}
