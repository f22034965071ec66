package io.jfabric.internal;

import java.util.Locale;

/** What an operation does. */
public enum Verb {
  SEND,
  RECEIVE,
  READ,
  WRITE,
  ATOMIC,
  ADD_TO_COUNTER,
  SET_COUNTER;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
