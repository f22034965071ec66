package io.jfabric.launch.load;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * {@link System#setOut} or {@link System#setErr} for one rank alone. Each call installs a new
 * stream in the JVM, so that one which a program has saved still leads where it did.
 */
final class Redirection {
  static final Redirection OUT = new Redirection(() -> System.out, System::setOut);
  static final Redirection ERR = new Redirection(() -> System.err, System::setErr);

  private final Supplier<PrintStream> getter;
  private final Consumer<PrintStream> setter;
  private long calls;

  private Redirection(Supplier<PrintStream> getter, Consumer<PrintStream> setter) {
    this.getter = getter;
    this.setter = setter;
  }

  synchronized void set(PrintStream stream) {
    if (!(Thread.currentThread().getContextClassLoader() instanceof RankLoader rank)) {
      setter.accept(stream);
      return;
    }
    PrintStream current = getter.get();
    rank.redirections
        .computeIfAbsent(this, _ -> new ConcurrentSkipListMap<>())
        .put(++calls, stream);
    setter.accept(
        new Shared(current instanceof Shared earlier ? earlier.original : current, calls));
  }

  /** Where the calling rank's output went after so many calls, or null for the original. */
  private @Nullable PrintStream targetAfter(long call) {
    NavigableMap<Long, PrintStream> own =
        Thread.currentThread().getContextClassLoader() instanceof RankLoader rank
            ? rank.redirections.get(this)
            : null;
    Map.Entry<Long, PrintStream> latest = own == null ? null : own.floorEntry(call);
    return latest == null ? null : latest.getValue();
  }

  private final class Shared extends PrintStream {
    final PrintStream original;

    Shared(PrintStream original, long call) {
      super(
          new OutputStream() {
            @Override
            public void write(int value) {
              write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
              target().write(bytes, offset, length);
            }

            @Override
            public void flush() {
              target().flush();
            }

            private PrintStream target() {
              PrintStream own = targetAfter(call);
              return own == null ? original : own;
            }
          },
          false,
          original.charset());
      this.original = original;
    }

    @Override
    public void close() {
      flush(); // One rank must not close it for the others.
    }
  }
}
