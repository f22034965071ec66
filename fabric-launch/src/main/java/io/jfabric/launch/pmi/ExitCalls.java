package io.jfabric.launch.pmi;

import java.util.function.IntConsumer;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells the code that {@link System#exit} was given. A shutdown hook cannot ask for it, but the JDK
 * logs it beforehand: see {@link Runtime#exit}.
 */
final class ExitCalls {
  private static final Pattern CALL = Pattern.compile("exit\\((-?\\d+)\\)");

  /** Held here because the log manager keeps loggers weakly. */
  private static final java.util.logging.Logger RUNTIME =
      java.util.logging.Logger.getLogger("java.lang.Runtime");

  private ExitCalls() {}

  static void watch(IntConsumer listener) {
    boolean wanted = RUNTIME.isLoggable(Level.FINE);
    if (!wanted) {
      RUNTIME.setLevel(Level.FINE);
    }
    RUNTIME.setFilter(
        (LogRecord entry) -> {
          Matcher call = CALL.matcher(String.valueOf(entry.getThrown()));
          if (call.find()) {
            listener.accept(Integer.parseInt(call.group(1)));
          }
          return wanted;
        });
  }
}
