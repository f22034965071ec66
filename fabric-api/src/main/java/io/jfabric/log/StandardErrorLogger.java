package io.jfabric.log;

import org.jspecify.annotations.Nullable;
import org.slf4j.helpers.FormattingTuple;
import org.slf4j.helpers.MessageFormatter;

/** Prints the level and the message, as the command's log does. */
@SuppressWarnings("deprecation") // The only base class that SLF4J 1.7 and 2 both have.
final class StandardErrorLogger extends org.slf4j.helpers.MarkerIgnoringBase {
  private enum Level {
    TRACE,
    DEBUG,
    INFO,
    WARN,
    ERROR,
    OFF
  }

  private final Level threshold;

  /** Takes a level's name or {@code off}; anything else means {@code info}. */
  StandardErrorLogger(String name, @Nullable String level) {
    this.name = name;
    threshold = levelNamed(level);
  }

  @Override
  public boolean isTraceEnabled() {
    return isEnabled(Level.TRACE);
  }

  @Override
  public void trace(String message) {
    print(Level.TRACE, message, null);
  }

  @Override
  public void trace(String message, Throwable thrown) {
    print(Level.TRACE, message, thrown);
  }

  @Override
  public void trace(String pattern, Object argument) {
    format(Level.TRACE, pattern, argument);
  }

  @Override
  public void trace(String pattern, Object first, Object second) {
    format(Level.TRACE, pattern, first, second);
  }

  @Override
  public void trace(String pattern, Object... arguments) {
    format(Level.TRACE, pattern, arguments);
  }

  @Override
  public boolean isDebugEnabled() {
    return isEnabled(Level.DEBUG);
  }

  @Override
  public void debug(String message) {
    print(Level.DEBUG, message, null);
  }

  @Override
  public void debug(String message, Throwable thrown) {
    print(Level.DEBUG, message, thrown);
  }

  @Override
  public void debug(String pattern, Object argument) {
    format(Level.DEBUG, pattern, argument);
  }

  @Override
  public void debug(String pattern, Object first, Object second) {
    format(Level.DEBUG, pattern, first, second);
  }

  @Override
  public void debug(String pattern, Object... arguments) {
    format(Level.DEBUG, pattern, arguments);
  }

  @Override
  public boolean isInfoEnabled() {
    return isEnabled(Level.INFO);
  }

  @Override
  public void info(String message) {
    print(Level.INFO, message, null);
  }

  @Override
  public void info(String message, Throwable thrown) {
    print(Level.INFO, message, thrown);
  }

  @Override
  public void info(String pattern, Object argument) {
    format(Level.INFO, pattern, argument);
  }

  @Override
  public void info(String pattern, Object first, Object second) {
    format(Level.INFO, pattern, first, second);
  }

  @Override
  public void info(String pattern, Object... arguments) {
    format(Level.INFO, pattern, arguments);
  }

  @Override
  public boolean isWarnEnabled() {
    return isEnabled(Level.WARN);
  }

  @Override
  public void warn(String message) {
    print(Level.WARN, message, null);
  }

  @Override
  public void warn(String message, Throwable thrown) {
    print(Level.WARN, message, thrown);
  }

  @Override
  public void warn(String pattern, Object argument) {
    format(Level.WARN, pattern, argument);
  }

  @Override
  public void warn(String pattern, Object first, Object second) {
    format(Level.WARN, pattern, first, second);
  }

  @Override
  public void warn(String pattern, Object... arguments) {
    format(Level.WARN, pattern, arguments);
  }

  @Override
  public boolean isErrorEnabled() {
    return isEnabled(Level.ERROR);
  }

  @Override
  public void error(String message) {
    print(Level.ERROR, message, null);
  }

  @Override
  public void error(String message, Throwable thrown) {
    print(Level.ERROR, message, thrown);
  }

  @Override
  public void error(String pattern, Object argument) {
    format(Level.ERROR, pattern, argument);
  }

  @Override
  public void error(String pattern, Object first, Object second) {
    format(Level.ERROR, pattern, first, second);
  }

  @Override
  public void error(String pattern, Object... arguments) {
    format(Level.ERROR, pattern, arguments);
  }

  private static Level levelNamed(@Nullable String name) {
    for (Level level : Level.values()) {
      if (level.name().equalsIgnoreCase(name)) {
        return level;
      }
    }
    return Level.INFO;
  }

  private boolean isEnabled(Level level) {
    return level.compareTo(threshold) >= 0;
  }

  private void format(Level level, String pattern, Object... arguments) {
    if (isEnabled(level)) {
      FormattingTuple entry = MessageFormatter.arrayFormat(pattern, arguments);
      print(level, entry.getMessage(), entry.getThrowable());
    }
  }

  private void print(Level level, String message, @Nullable Throwable thrown) {
    if (isEnabled(level)) {
      System.err.println(level + " " + message);
      if (thrown != null) {
        thrown.printStackTrace(System.err);
      }
    }
  }
}
