package io.jfabric.launch.pmix;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.launch.rank.LauncherConnection;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The handshake and the framing. A frame is four int32 and the body: the client's index, a tag that
 * the reply repeats, the body's length, and padding. Thread-safe.
 */
final class PmixClient {
  private static final int HEADER_BYTES = 16;
  private static final int CHUNK_BYTES = 1 << 16;
  private static final int MAX_REPLY_BYTES = 1 << 30;

  /** Lower tags are for what the server sends unasked. */
  private static final int FIRST_TAG = 101;

  static final int NON_DESCRIBED = 1;

  private final LauncherConnection connection;
  private final CompletableFuture<Integer> welcome;
  private final Map<Integer, CompletableFuture<byte[]>> replies = new ConcurrentHashMap<>();
  private final AtomicInteger nextTag = new AtomicInteger(FIRST_TAG);
  private final int index;

  PmixClient(LauncherConnection connection, String namespace, int rank) throws IOException {
    this.connection = connection;
    welcome = connection.newReply();
    connection.write(hello(namespace, rank));
    connection.start(this::receive);
    try {
      index = connection.await(welcome, "for its launcher to accept its PMIx connection");
    } catch (FabricException e) {
      throw new FabricException(
          e.code(),
          e.getMessage()
              + "; a rank must run as the launcher's user, and in a child of a rank, set FABRIC_LAUNCHER=none",
          e);
    }
  }

  CompletableFuture<byte[]> send(Packer request) {
    byte[] body = request.toBytes();
    int tag = nextTag.getAndIncrement();
    CompletableFuture<byte[]> reply = connection.newReply();
    replies.put(tag, reply);
    Packer frame = new Packer().int32(index).int32(tag).int32(body.length).int32(0).raw(body);
    connection.write(ByteBuffer.wrap(frame.toBytes()));
    return reply;
  }

  /** Throws unless the status is success. */
  Reply call(Packer request, String name) {
    byte[] body = connection.await(send(request), "for its launcher to answer a PMIx " + name);
    return new Reply(body, name).expectSuccess();
  }

  /** Its header and the credential are in the host's byte order. */
  private static ByteBuffer hello(String namespace, int rank) throws IOException {
    Path self = Path.of("/proc/self");
    byte[] credential =
        ByteBuffer.allocate(2 * Integer.BYTES)
            .order(ByteOrder.nativeOrder())
            .putInt((Integer) Files.getAttribute(self, "unix:uid"))
            .putInt((Integer) Files.getAttribute(self, "unix:gid"))
            .array();
    byte[] body =
        new Packer()
            .terminated("native") // The security mode.
            .int32(credential.length)
            .raw(credential)
            .int8(0) // A client, not a tool.
            .terminated(namespace)
            .int32(rank)
            .terminated("2.1.1")
            .terminated("v21")
            .int8(NON_DESCRIBED)
            .terminated("hash") // The data store.
            .toBytes();
    ByteBuffer hello =
        ByteBuffer.allocate(HEADER_BYTES + body.length).order(ByteOrder.nativeOrder());
    return hello.putInt(-1).putInt(-1).putInt(body.length).putInt(0).put(body).flip();
  }

  private void receive() throws IOException {
    if (!welcome.isDone()) {
      int status = read(Integer.BYTES).getInt();
      if (status != 0) {
        throw new FabricException(
            ErrorCode.EIO, "the launcher refused the PMIx connection with status " + status);
      }
      welcome.complete(read(Integer.BYTES).getInt());
      return;
    }
    ByteBuffer header = read(HEADER_BYTES);
    byte[] body = readBody(header.getInt(8));
    CompletableFuture<byte[]> reply = replies.remove(header.getInt(4));
    if (reply != null) {
      reply.complete(body);
    }
  }

  /** In chunks, so that a wrong length takes no memory. */
  private byte[] readBody(int lengthBytes) throws IOException {
    if (lengthBytes < 0 || lengthBytes > MAX_REPLY_BYTES) {
      throw new FabricException(
          ErrorCode.EPROTO,
          "a PMIx message has "
              + Integer.toUnsignedString(lengthBytes)
              + " bytes, and the limit is "
              + MAX_REPLY_BYTES);
    }
    var body = new ByteArrayOutputStream();
    while (body.size() < lengthBytes) {
      byte[] chunk = new byte[Math.min(CHUNK_BYTES, lengthBytes - body.size())];
      fill(ByteBuffer.wrap(chunk));
      body.writeBytes(chunk);
    }
    return body.toByteArray();
  }

  private ByteBuffer read(int bytes) throws IOException {
    return fill(ByteBuffer.allocate(bytes)).flip();
  }

  private ByteBuffer fill(ByteBuffer buffer) throws IOException {
    while (buffer.hasRemaining()) {
      connection.readSome(buffer);
    }
    return buffer;
  }
}
