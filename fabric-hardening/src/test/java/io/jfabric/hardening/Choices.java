package io.jfabric.hardening;

import java.nio.ByteBuffer;
import java.util.List;

/** Reads an input as a series of decisions. Past its end every byte is zero. */
public final class Choices {
  private final ByteBuffer input;

  public Choices(byte[] input) {
    this.input = ByteBuffer.wrap(input);
  }

  public boolean remain() {
    return input.hasRemaining();
  }

  /** From 0 to one less than a bound of up to 256. */
  public int below(int bound) {
    return remain() ? Byte.toUnsignedInt(input.get()) % bound : 0;
  }

  public boolean yes() {
    return below(2) == 1;
  }

  public <T> T of(List<T> options) {
    return options.get(below(options.size()));
  }

  /** A little-endian number of so many bytes. */
  public long number(int bytes) {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value |= (long) below(256) << (Byte.SIZE * i);
    }
    return value;
  }

  /** One of the likely values, a small number, or any. */
  public long word(List<Long> likely) {
    int choice = below(256);
    return choice < 224
        ? likely.get(choice % likely.size())
        : number(choice < 240 ? 1 : Long.BYTES);
  }

  public byte[] rest() {
    byte[] rest = new byte[input.remaining()];
    input.get(rest);
    return rest;
  }
}
