package io.jfabric.launch.load;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.Supplier;

/** A standard input for ranks in one JVM, which looks up the caller's source at each use. */
public final class ForwardingInputStream extends InputStream {
  private final InputStream shared;
  private final Supplier<InputStream> source;

  /** Closing closes the caller's source, unless that is {@code shared}. */
  public ForwardingInputStream(InputStream shared, Supplier<InputStream> source) {
    this.shared = shared;
    this.source = source;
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

  @Override
  public boolean markSupported() {
    return source.get().markSupported();
  }

  @Override
  public void mark(int limitBytes) {
    source.get().mark(limitBytes);
  }

  @Override
  public void reset() throws IOException {
    source.get().reset();
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public void close() throws IOException {
    InputStream own = source.get();
    if (own != shared) {
      own.close();
    }
  }
}
