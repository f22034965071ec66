package io.jfabric.launch.threads;

import io.jfabric.launch.load.ForwardingInputStream;
import io.jfabric.launch.load.ForwardingPrintStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/**
 * Stands in {@link System} for the JVM's standard streams while any job of threads runs, and leads
 * each rank to its own. Other threads get the originals.
 */
final class SystemStreams implements AutoCloseable {
  private static @Nullable SystemStreams installed;

  final InputStream in = System.in;
  final PrintStream out = System.out;
  final PrintStream err = System.err;
  private int users;

  private SystemStreams() {
    System.setIn(new ForwardingInputStream(in, this::source));
    System.setOut(printing(out, false));
    System.setErr(printing(err, true));
  }

  static synchronized SystemStreams acquire() {
    if (installed == null) {
      installed = new SystemStreams();
    }
    installed.users++;
    return installed;
  }

  @Override
  public void close() {
    synchronized (SystemStreams.class) {
      if (--users == 0) {
        System.setIn(in);
        System.setOut(out);
        System.setErr(err);
        installed = null;
      }
    }
  }

  private static PrintStream printing(PrintStream original, boolean isError) {
    OutputStream dispatcher =
        new OutputStream() {
          @Override
          public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) {
            ThreadRank rank = ThreadRank.current();
            if (rank == null) {
              original.write(bytes, offset, length);
              original.flush();
            } else {
              rank.streams.write(isError, bytes, offset, length);
            }
          }
        };
    return new ForwardingPrintStream(original, () -> dispatcher);
  }

  private InputStream source() {
    ThreadRank rank = ThreadRank.current();
    return rank == null ? in : rank.streams.in;
  }
}
