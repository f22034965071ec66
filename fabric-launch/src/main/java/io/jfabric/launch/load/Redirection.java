package io.jfabric.launch.load;

import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.NavigableMap;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * {@link System#setOut}, {@link System#setErr} or {@link System#setIn} for one rank alone. Each
 * call installs a new stream in the JVM, so that one which a program has saved still leads where it
 * did.
 */
final class Redirection<S> {
  static final Redirection<PrintStream> OUT =
      new Redirection<>(
          PrintStream.class, () -> System.out, System::setOut, ForwardingPrintStream::new);
  static final Redirection<PrintStream> ERR =
      new Redirection<>(
          PrintStream.class, () -> System.err, System::setErr, ForwardingPrintStream::new);
  static final Redirection<InputStream> IN =
      new Redirection<>(
          InputStream.class, () -> System.in, System::setIn, ForwardingInputStream::new);

  private final Class<S> type;
  private final Supplier<S> getter;
  private final Consumer<S> setter;
  private final BiFunction<S, Supplier<S>, S> forwarding;

  /** For each stream installed here, the JVM's stream before any rank had set one. */
  private final Map<S, S> originals = new WeakHashMap<>();

  private long calls;

  private Redirection(
      Class<S> type,
      Supplier<S> getter,
      Consumer<S> setter,
      BiFunction<S, Supplier<S>, S> forwarding) {
    this.type = type;
    this.getter = getter;
    this.setter = setter;
    this.forwarding = forwarding;
  }

  synchronized void set(S stream) {
    if (!(Thread.currentThread().getContextClassLoader() instanceof RankLoader rank)) {
      setter.accept(stream);
      return;
    }
    S current = getter.get();
    S original = originals.getOrDefault(current, current);
    long call = ++calls;
    rank.redirections.computeIfAbsent(this, _ -> new ConcurrentSkipListMap<>()).put(call, stream);
    S installed = forwarding.apply(original, () -> targetAfter(call, original));
    originals.put(installed, original);
    setter.accept(installed);
  }

  /** The calling rank's stream after so many calls. */
  private S targetAfter(long call, S original) {
    NavigableMap<Long, Object> own =
        Thread.currentThread().getContextClassLoader() instanceof RankLoader rank
            ? rank.redirections.get(this)
            : null;
    Map.Entry<Long, Object> latest = own == null ? null : own.floorEntry(call);
    return latest == null ? original : type.cast(latest.getValue());
  }
}
