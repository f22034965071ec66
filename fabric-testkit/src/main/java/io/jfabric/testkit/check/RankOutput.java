package io.jfabric.testkit.check;

import static java.util.Objects.requireNonNull;

import io.jfabric.launch.load.ForwardingPrintStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * While it is open, the ranks of one run print whole lines, or nothing at all. Other threads print
 * as before, so runs may go on side by side.
 */
final class RankOutput implements AutoCloseable {
  private static final int MAX_LINE_BYTES = 1 << 16;

  /** A rank's threads have its loader as their context, and so do the threads that they start. */
  private static final Map<ClassLoader, RankOutput> BY_LOADER =
      Collections.synchronizedMap(new WeakHashMap<>());

  private static @Nullable Tap out;
  private static @Nullable Tap err;
  private static int users;

  private volatile boolean muted;
  private volatile @Nullable BooleanSupplier wanted;
  private final Queue<Runnable> held = new ConcurrentLinkedQueue<>();

  /**
   * If a test is given, all is held back until the end, and printed only if the test then holds.
   */
  RankOutput(boolean muted, @Nullable BooleanSupplier wanted) {
    this.muted = muted;
    this.wanted = wanted;
    addUser();
  }

  private static synchronized void addUser() {
    if (users++ == 0) {
      out = new Tap(System.out, System::setOut);
      err = new Tap(System.err, System::setErr);
    }
  }

  void adopt(ClassLoader loader) {
    BY_LOADER.put(loader, this);
  }

  @Override
  public void close() {
    BooleanSupplier test = wanted;
    if (test != null) {
      // Both lead to the loaders, which would then never leave the weak map.
      muted = true;
      wanted = null;
      if (test.getAsBoolean()) {
        held.forEach(Runnable::run);
      }
      held.clear();
    }
    synchronized (RankOutput.class) {
      users--;
      requireNonNull(out).release(users == 0);
      requireNonNull(err).release(users == 0);
    }
  }

  private static final class Tap extends OutputStream {
    private final PrintStream original;
    private final Consumer<PrintStream> setter;
    private final Map<Thread, ByteArrayOutputStream> openLines = new LinkedHashMap<>();

    Tap(PrintStream original, Consumer<PrintStream> setter) {
      this.original = original;
      this.setter = setter;
      setter.accept(new ForwardingPrintStream(original, () -> this));
    }

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
      Thread thread = Thread.currentThread();
      RankOutput owner = BY_LOADER.get(thread.getContextClassLoader());
      if (owner == null) {
        original.write(bytes, offset, length);
      } else if (owner.wanted != null && length > 0) {
        byte[] copy = Arrays.copyOfRange(bytes, offset, offset + length);
        owner.held.add(() -> append(thread, copy, 0, length));
      } else if (!owner.muted && length > 0) {
        append(thread, bytes, offset, length);
      }
    }

    private synchronized void append(Thread thread, byte[] bytes, int offset, int length) {
      var line = openLines.computeIfAbsent(thread, _ -> new ByteArrayOutputStream());
      line.write(bytes, offset, length);
      if (bytes[offset + length - 1] == '\n' || line.size() >= MAX_LINE_BYTES) {
        original.write(line.toByteArray(), 0, line.size());
        openLines.remove(thread);
      }
    }

    @Override
    public void flush() {
      original.flush();
    }

    synchronized void release(boolean last) {
      openLines.values().forEach(line -> original.println(line.toString(original.charset())));
      openLines.clear();
      original.flush();
      if (last) {
        setter.accept(original);
      }
    }
  }
}
