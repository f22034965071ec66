package io.jfabric.log;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/** Prints the level and the message, as the command's log does. */
final class StandardErrorLogger extends LegacyAbstractLogger {
  private final int threshold;

  /** Takes a level's name or {@code off}; anything else means {@code info}. */
  StandardErrorLogger(String name, @Nullable String level) {
    this.name = name;
    threshold =
        Arrays.stream(Level.values())
            .filter(known -> known.name().equalsIgnoreCase(level))
            .map(Level::toInt)
            .findAny()
            .orElse("off".equalsIgnoreCase(level) ? Integer.MAX_VALUE : Level.INFO.toInt());
  }

  @Override
  public boolean isTraceEnabled() {
    return Level.TRACE.toInt() >= threshold;
  }

  @Override
  public boolean isDebugEnabled() {
    return Level.DEBUG.toInt() >= threshold;
  }

  @Override
  public boolean isInfoEnabled() {
    return Level.INFO.toInt() >= threshold;
  }

  @Override
  public boolean isWarnEnabled() {
    return Level.WARN.toInt() >= threshold;
  }

  @Override
  public boolean isErrorEnabled() {
    return Level.ERROR.toInt() >= threshold;
  }

  @Override
  protected @Nullable String getFullyQualifiedCallerName() {
    return null;
  }

  @Override
  protected void handleNormalizedLoggingCall(
      Level level,
      @Nullable Marker marker,
      String pattern,
      Object @Nullable [] arguments,
      @Nullable Throwable thrown) {
    System.err.println(level + " " + MessageFormatter.basicArrayFormat(pattern, arguments));
    if (thrown != null) {
      thrown.printStackTrace(System.err);
    }
  }
}
