package io.jfabric.launch.pmix;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** The body of a server's reply: a status and, for a get, a blob. Read once, from the start. */
final class Reply {
  private final ByteBuffer body;
  private final String request;

  Reply(byte[] body, String request) {
    this.body = ByteBuffer.wrap(body);
    this.request = request;
  }

  Reply expectSuccess() {
    item();
    int status = int32();
    if (status != 0) {
      throw new FabricException(
          ErrorCode.EIO,
          "the launcher failed a PMIx " + request + " with status " + status + meaningOf(status));
    }
    return this;
  }

  /**
   * After the status. A server that had to wait for the data answers in its own dialect, whose
   * integers have variable lengths, and answers the same request in ours the next time.
   */
  boolean isInOurDialect() {
    return body.remaining() >= Integer.BYTES && body.getInt(body.position()) == 1;
  }

  /** After the status: every value that the rank has committed. */
  Map<String, String> values(int rank) {
    item();
    long blobBytes = size();
    if (blobBytes != body.remaining()) {
      throw malformed("the blob has " + body.remaining() + " bytes, not " + blobBytes);
    }
    item();
    var _ = string();
    int owner = int32();
    if (owner != rank) {
      throw malformed("the reply is about rank " + owner + ", not " + rank);
    }
    Map<String, String> values = new HashMap<>();
    while (body.hasRemaining()) {
      item();
      String key = string();
      int type = int16();
      if (type != DataType.STRING) {
        throw malformed("a value has the type " + type + ", and ranks put only strings");
      }
      values.put(key, string());
    }
    return values;
  }

  /**
   * After the status: a number among the job's data. Older servers send all of that, in many types,
   * so the key is searched for.
   */
  int number(String key) {
    byte[] wanted = new Packer().string(key).int16(DataType.UINT32).toBytes();
    byte[] all = new byte[body.remaining()];
    body.get(all);
    for (int end = wanted.length; end <= all.length - Integer.BYTES; end++) {
      if (Arrays.equals(all, end - wanted.length, end, wanted, 0, wanted.length)) {
        return ByteBuffer.wrap(all).getInt(end);
      }
    }
    throw malformed("the reply has no " + key);
  }

  FabricException malformed(String why) {
    return new FabricException(
        ErrorCode.EPROTO, "cannot read the launcher's reply to a PMIx " + request + ": " + why);
  }

  private void item() {
    int count = int32();
    if (count != 1) {
      throw malformed("an item has the count " + count + ", not 1");
    }
  }

  private long size() {
    int type = int16();
    if (type != DataType.UINT64) {
      throw malformed("a size has the type " + type);
    }
    return need(Long.BYTES).getLong();
  }

  private String string() {
    int length = int32();
    if (length < 1) {
      throw malformed("a string has the length " + length);
    }
    need(length);
    byte[] bytes = new byte[length];
    body.get(bytes);
    return new String(bytes, 0, length - 1, StandardCharsets.UTF_8);
  }

  private int int16() {
    return Short.toUnsignedInt(need(Short.BYTES).getShort());
  }

  private int int32() {
    return need(Integer.BYTES).getInt();
  }

  private ByteBuffer need(int bytes) {
    if (body.remaining() < bytes) {
      throw malformed("the reply ends early, after " + body.limit() + " bytes");
    }
    return body;
  }

  private static String meaningOf(int status) {
    return switch (status) {
      case -24 -> " (timed out)";
      case -25 -> " (unreachable)";
      case -46 -> " (not found)";
      case -47 -> " (not supported)";
      default -> "";
    };
  }
}
