package io.jfabric.sim.machine;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Every number in the model, with its value on Gemini and on Aries. The key is the name in lower
 * case with dots, and ends in its unit; {@code gbps} is 10^9 bytes a second. The manual's page on
 * machines says what each means and where its value comes from.
 */
public enum Parameter {
  TORUS_X(Range.DIMENSION, Value.FITS_JOB, Value.ABSENT),
  TORUS_Y(Range.DIMENSION, Value.FITS_JOB, Value.ABSENT),
  TORUS_Z(Range.DIMENSION, Value.FITS_JOB, Value.ABSENT),
  LINK_X_GBPS(Range.RATE, 9.375, Value.ABSENT),
  LINK_Y_GBPS(Range.RATE, 4.68, Value.ABSENT),
  LINK_Z_GBPS(Range.RATE, 9.375, Value.ABSENT),

  GROUPS(new Range(1, 641, true), Value.ABSENT, Value.FITS_JOB),
  GROUP_CHASSIS(new Range(1, 16, true), Value.ABSENT, Value.FITS_JOB),
  GROUP_CABLES(new Range(1, 640, true), Value.ABSENT, Value.FITS_JOB),
  LINK_GREEN_GBPS(Range.RATE, Value.ABSENT, 5.25),
  LINK_BLACK_GBPS(Range.RATE, Value.ABSENT, 5.25),
  LINK_BLUE_GBPS(Range.RATE, Value.ABSENT, 4.7),
  OPTICAL_NS(Range.TIME, Value.ABSENT, 300),
  ROUTING_ADAPTIVE(Range.SWITCH, Value.ABSENT, 1),

  NODES(new Range(1, 1 << 25, true), Value.FITS_JOB, Value.FITS_JOB),
  HOP_NS(Range.TIME, 105, 100),
  PACKET_OVERHEAD_BYTES(new Range(0, 4096, true), 41, 26),
  ROUTER_BUFFER_BYTES(Range.SIZE, 2048, 2048),
  ROUTER_BLOCKING(Range.FACTOR, 0, 0.35),

  NIC_NS(Range.TIME, 150, 150),
  NIC_GBPS(Range.RATE, 8.3, 10.2),
  NIC_TRANSACTION_NS(Range.TIME, 10, 8.3),
  HOST_NS(Range.TIME, 190, 235),
  HOST_READ_NS(Range.TIME, 440, 500),
  HOST_GBPS(Range.RATE, 8.6, 13.2),
  TRANSLATION_BYTES(Range.SIZE, 48 << 20, 48 << 20),
  TRANSLATION_PENALTY(Range.FACTOR, 0.5, 1.05),
  ATOMIC_NS(Range.TIME, 100, 100),

  FMA_PUT_GBPS(Range.RATE, 5.0, 4.6),
  FMA_NODE_GBPS(Range.RATE, 5.0, 5.3),
  FMA_GET_GBPS(Range.RATE, 2.7, 2.7),
  BTE_THRESHOLD_BYTES(Range.SIZE, 8192, 8192),
  BTE_GBPS(Range.RATE, 6.6, 9.1),
  BTE_START_NS(Range.TIME, 400, 400),
  BTE_DESCRIPTOR_NS(Range.TIME, 400, 380),

  SMSG_BYTES(new Range(4097, 1 << 20, true), 16384, 16384),
  SMSG_CREDITS(new Range(1, 1 << 16, true), 64, 64),
  TRANSMIT_ATTEMPTS(new Range(1, 1000, true), 5, 5),
  RESPONSE_TIMEOUT_NS(Range.TIME, 1e6, 1e6),
  DATAGRAM_NS(Range.TIME, 10_000, 10_000),
  REGISTRATION_CACHE_ENTRIES(new Range(0, 1 << 20, true), 128, 128),

  CPU_SEND_NS(Range.TIME, 380, 400),
  CPU_RECEIVE_NS(Range.TIME, 340, 380),
  CPU_MISS_NS(Range.TIME, 110, 110),
  CPU_COPY_GBPS(Range.RATE, 5, 9),
  CPU_FMA_NS(Range.TIME, 150, 280),
  CPU_BOOKKEEPING_NS(Range.TIME, 170, 265),
  CPU_BTE_NS(Range.TIME, 500, 500),
  CPU_COMPLETION_NS(Range.TIME, 100, 100),
  CPU_RENDEZVOUS_NS(Range.TIME, 800, 3300),
  CPU_REGISTER_NS(Range.TIME, 5000, 5000),
  CPU_REGISTER_PAGE_NS(Range.TIME, 50, 50),
  CPU_MPI_NS(Range.TIME, 350, 190),
  CPU_POLL_NS(new Range(1, 1e9, false), 40, 30),

  MEMORY_NS(Range.TIME, 200, 110),
  MEMORY_CPU_NS(Range.TIME, 150, 90),
  MEMORY_GBPS(Range.RATE, 25, 45),

  NOISE_NS(Range.TIME, 0, 0),
  NOISE_INTERVAL_NS(new Range(1_000, 1e10, false), 1e6, 1e6);

  /** Stand-ins for a default. */
  static final class Value {
    /** The chip has no such parameter. */
    static final double ABSENT = -1;

    /** Left open until the job's size is known. */
    static final double FITS_JOB = -2;

    private Value() {}
  }

  private record Range(double least, double most, boolean whole) {
    static final Range DIMENSION = new Range(1, 256, true);
    static final Range RATE = new Range(0.001, 1e6, false);
    static final Range TIME = new Range(0, 1e10, false);
    static final Range SIZE = new Range(0, 1L << 40, true);
    static final Range FACTOR = new Range(0, 100, false);
    static final Range SWITCH = new Range(0, 1, true);
  }

  private final double least;
  private final double most;
  private final boolean whole;
  private final double onGemini;
  private final double onAries;

  Parameter(Range range, double onGemini, double onAries) {
    this.least = range.least();
    this.most = range.most();
    this.whole = range.whole();
    this.onGemini = onGemini;
    this.onAries = onAries;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '.');
  }

  static Parameter withKey(String key, Chip chip) {
    List<Parameter> known =
        Stream.of(values()).filter(each -> each.defaultOn(chip) != Value.ABSENT).toList();
    return known.stream()
        .filter(each -> each.key().equalsIgnoreCase(key))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "a machine with the "
                        + chip
                        + " chip has no key \""
                        + key
                        + "\"; its keys are "
                        + known.stream().map(Parameter::key).collect(Collectors.joining(", "))));
  }

  double defaultOn(Chip chip) {
    return chip == Chip.GEMINI ? onGemini : onAries;
  }

  double checked(double value) {
    if (!(value >= least && value <= most) || (whole && value != Math.rint(value))) {
      throw refusal(format(value));
    }
    return value;
  }

  IllegalArgumentException refusal(String value) {
    return new IllegalArgumentException(
        key()
            + " cannot be "
            + value
            + ": give a "
            + (whole ? "whole number" : "number")
            + " from "
            + format(least)
            + " to "
            + format(most));
  }

  private static String format(double value) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
        : Double.toString(value);
  }
}
