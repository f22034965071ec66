package io.jfabric.launch.pmix;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;

/** Writes the encodings that the package describes. */
final class Packer {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  /** Starts an item. */
  Packer item() {
    return int32(1);
  }

  Packer int8(int value) {
    out.write(value);
    return this;
  }

  Packer int16(int value) {
    return int8(value >> 8).int8(value);
  }

  Packer int32(int value) {
    return int16(value >> 16).int16(value);
  }

  Packer size(int value) {
    return int16(DataType.UINT64).int32(0).int32(value);
  }

  Packer string(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    return int32(bytes.length + 1).raw(bytes).int8(0);
  }

  /** A string as the handshake has them, without its length. */
  Packer terminated(String text) {
    return raw(text.getBytes(StandardCharsets.UTF_8)).int8(0);
  }

  Packer blob(byte[] bytes) {
    return size(bytes.length).raw(bytes);
  }

  Packer raw(byte[] bytes) {
    out.writeBytes(bytes);
    return this;
  }

  byte[] toBytes() {
    return out.toByteArray();
  }
}
