package io.jfabric.tools.profile;

/** Why a thread waited. */
public enum Reason {
  LATE_SENDER("late sender", "lateSenderNanos"),
  LATE_RECEIVER("late receiver", "lateReceiverNanos"),
  IMBALANCE("imbalance at a collective", "imbalanceNanos"),
  /** Both sides were ready, or the wait was for no message. */
  TRANSFER("transfer and other waits", "transferNanos");

  static final int COUNT = values().length;

  public final String words;
  public final String jsonKey;

  Reason(String words, String jsonKey) {
    this.words = words;
    this.jsonKey = jsonKey;
  }
}
