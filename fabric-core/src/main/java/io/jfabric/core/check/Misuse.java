package io.jfabric.core.check;

/** The exceptions for misuse that several kinds of object share. */
public final class Misuse {
  private Misuse() {}

  public static IllegalStateException closed(Object object) {
    return new IllegalStateException(object + " is closed; open a new one");
  }

  public static IllegalArgumentException tooLong(
      String action, long bytes, int limitBytes, String fix) {
    return new IllegalArgumentException(
        "cannot " + action + " " + bytes + " bytes: the limit is " + limitBytes + "; " + fix);
  }
}
