package io.jfabric.transports.tcp;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.jfabric.core.spi.Link;
import java.lang.foreign.ValueLayout;
import java.net.ProtocolException;
import java.nio.ByteOrder;

/**
 * What follows the handshake: records, little-endian.
 *
 * <pre>
 * frame       payload bytes 4 | header words 4, from 1 to 8 | header, 8 each | payload
 * bulk piece  payload bytes 4 | 0 in 4 bytes                | transfer id 8  | 48 zeros | payload
 * </pre>
 */
final class Records {
  static final ValueLayout.OfLong WORD = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  static final int PREFIX_BYTES = Long.BYTES;

  /**
   * Padded to a cache line. Some processors copy at a third of their speed if the target lies 1 to
   * 31 bytes further into its page than the source, and that is where a short header would put an
   * aligned payload in the kernel's buffer.
   */
  static final int PIECE_HEADER_BYTES = 64;

  static final int MAX_PAYLOAD_BYTES = 64 << 10;
  static final int MAX_PIECE_BYTES = 1 << 20;

  private Records() {}

  /** The first word of a record; a bulk piece has no header words. */
  static long prefix(int headerWords, int payloadBytes) {
    return (long) headerWords << Integer.SIZE | payloadBytes;
  }

  static int headerWords(long prefix) {
    return (int) (prefix >>> Integer.SIZE);
  }

  static int payloadBytes(long prefix) {
    return (int) prefix;
  }

  static int frameBytes(int headerWords, int payloadBytes) {
    return PREFIX_BYTES + headerWords * Long.BYTES + payloadBytes;
  }

  static void check(int headerWords, int payloadBytes) throws ProtocolException {
    boolean valid =
        headerWords == 0
            ? payloadBytes > 0 && payloadBytes <= MAX_PIECE_BYTES
            : headerWords > 0
                && headerWords <= Link.MAX_HEADER_WORDS
                && payloadBytes >= 0
                && payloadBytes <= MAX_PAYLOAD_BYTES;
    if (!valid) {
      throw malformed(headerWords, payloadBytes);
    }
  }

  private static ProtocolException malformed(int headerWords, int payloadBytes) {
    return new ProtocolException(
        "the peer sent a malformed record, of "
            + Integer.toUnsignedString(headerWords)
            + " header words and "
            + Integer.toUnsignedString(payloadBytes)
            + " bytes");
  }
}
