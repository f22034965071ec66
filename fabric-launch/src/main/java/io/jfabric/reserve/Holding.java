package io.jfabric.reserve;

/** What is left of one reservation of one card. Immutable. */
public final class Holding {
  private final String process;
  private final String tag;
  private final BusySet busySet;

  Holding(String process, String tag, BusySet busySet) {
    this.process = process;
    this.tag = tag;
    this.busySet = busySet;
  }

  /** The owner. */
  public String tag() {
    return tag;
  }

  /** What it holds. */
  public BusySet busySet() {
    return busySet;
  }

  /** The process that made the reservation, and whose end frees it. */
  public long processId() {
    return Long.parseLong(process.substring(0, process.indexOf('-')));
  }

  @Override
  public String toString() {
    return "\"" + tag + "\" (process " + processId() + ") holds " + busySet.describe();
  }

  String process() {
    return process;
  }
}
