package io.jfabric.internal.os;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Selector;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises that the process has run out of file descriptors, and words the error. */
public final class FileDescriptors {
  /** What a domain with one endpoint takes, and the JDK's own files as its classes start. */
  private static final int NEEDED_BY_A_DOMAIN = 16;

  private static final File NULL_DEVICE = new File("/dev/null");

  /** Reading it takes a descriptor, so that is done while there is one. */
  private static volatile String limit = "";

  private FileDescriptors() {}

  /**
   * Opens a domain's selector, which is the first thing that it needs.
   *
   * @throws FabricException if too few descriptors are free for the domain
   */
  public static Selector openSelector() {
    var _ = limit();
    try {
      requireFree(NEEDED_BY_A_DOMAIN);
      return Selector.open();
    } catch (IOException e) {
      throw failure("cannot open a domain", e);
    }
  }

  /**
   * Checks that so many descriptors are free. A class of the JDK that lacks one as it initialises
   * throws an {@link Error}, and stays unusable for the life of the JVM.
   */
  public static void requireFree(int count) throws IOException {
    if (count > 0 && NULL_DEVICE.canRead()) {
      try (var _ = new FileInputStream(NULL_DEVICE)) {
        requireFree(count - 1);
      }
    }
  }

  /** Whether this is why a call failed. Java gives no error number, only the system's text. */
  public static boolean areExhausted(Throwable failure) {
    return exhaustionIn(failure) != null;
  }

  /** The failure's message or, if descriptors ran out, the limit and how to raise it. */
  public static String describe(Throwable failure) {
    String exhaustion = exhaustionIn(failure);
    if (exhaustion == null) {
      return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }
    if (exhaustion.contains("in system")) {
      return "this host has run out of file descriptors; raise its limit, fs.file-max";
    }
    String known = limit();
    return "this process has run out of file descriptors; raise `ulimit -n`"
        + (known.isEmpty() ? "" : ", which is " + known)
        + ", and allow two for each peer";
  }

  private static @Nullable String exhaustionIn(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      String message = cause.getMessage();
      if (message != null && message.contains("Too many open files")) {
        return message;
      }
    }
    return null;
  }

  public static FabricException failure(String attempt, Exception cause) {
    return new FabricException(ErrorCode.EIO, attempt + ": " + describe(cause), cause);
  }

  private static String limit() {
    if (limit.isEmpty()) {
      limit = readLimit();
    }
    return limit;
  }

  private static String readLimit() {
    try (InputStream in = new FileInputStream("/proc/self/limits")) {
      String limits = new String(in.readAllBytes(), StandardCharsets.US_ASCII);
      Matcher line = Pattern.compile("Max open files +(\\d+)").matcher(limits);
      return line.find() ? line.group(1) : "";
    } catch (IOException noProcfs) {
      return "";
    }
  }
}
