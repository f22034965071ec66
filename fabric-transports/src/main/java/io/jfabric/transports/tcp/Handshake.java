package io.jfabric.transports.tcp;

import io.jfabric.Address;
import io.jfabric.core.spi.Scheduler;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The three messages that open a connection. Their sizes are fixed, so an unauthenticated peer's
 * bytes never decide how much is allocated. Big-endian.
 *
 * <pre>
 * challenge, from the listener  magic 7 | version 1 | nonce 16
 * hello, from the initiator     magic 7 | version 1 | nonce 16 | purpose 1 | own incarnation 8 |
 *                               wanted incarnation 8 | own address 512, padded with spaces | proof 32
 * answer, from the listener     verdict 1 | own incarnation 8 | proof 32
 * </pre>
 *
 * Each proof covers all that came before it, both nonces included, so none can be used twice. The
 * listener proves nothing to an initiator that has not proved itself.
 */
final class Handshake {
  private static final byte[] MAGIC = "jfabric".getBytes(StandardCharsets.US_ASCII);
  private static final byte VERSION = 1;
  private static final int NONCE_BYTES = 16;

  static final int PREAMBLE_BYTES = MAGIC.length + 1;
  static final int CHALLENGE_BYTES = PREAMBLE_BYTES + NONCE_BYTES;
  static final int HELLO_BYTES =
      CHALLENGE_BYTES + 1 + 2 * Long.BYTES + Address.MAX_LENGTH + JobKey.PROOF_BYTES;
  static final int ANSWER_BYTES = 1 + Long.BYTES + JobKey.PROOF_BYTES;

  enum Purpose {
    FRAMES,
    /** A second connection that stays idle; see {@link Connection}. */
    KEEP_ALIVE
  }

  enum Verdict {
    WRONG_KEY,
    ACCEPTED,
    /** The listener has, or may be about to have, a connection with the initiator. Try again. */
    BUSY,
    /** The wanted incarnation is not the one at this port. */
    GONE,
    OTHER_PROVIDER
  }

  record Hello(Purpose purpose, long incarnation, long wantedIncarnation, Address address) {}

  record Answer(Verdict verdict, long incarnation) {}

  private Handshake() {}

  static byte[] challenge() {
    byte[] message = new byte[CHALLENGE_BYTES];
    begin(message);
    return message;
  }

  /** Checks the start of a challenge or a hello. */
  static void checkPreamble(byte[] message) throws ProtocolException {
    if (!Arrays.equals(message, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
      throw new ProtocolException("the peer is not a jfabric endpoint");
    }
    if (message[MAGIC.length] != VERSION) {
      throw new ProtocolException(
          "the peer speaks version "
              + Byte.toUnsignedInt(message[MAGIC.length])
              + " of the protocol and this side version "
              + VERSION
              + "; run the same release of jfabric on both");
    }
  }

  static byte[] write(Hello hello, JobKey key, byte[] challenge) {
    String address = hello.address.toString();
    String padded = address + " ".repeat(Address.MAX_LENGTH - address.length());
    byte[] message = new byte[HELLO_BYTES];
    ByteBuffer fields =
        begin(message)
            .put((byte) hello.purpose.ordinal())
            .putLong(hello.incarnation)
            .putLong(hello.wantedIncarnation)
            .put(padded.getBytes(StandardCharsets.US_ASCII));
    fields.put(key.prove(challenge, body(message)));
    return message;
  }

  /** Returns null if the initiator does not know the key. */
  static @Nullable Hello readHello(byte[] message, JobKey key, byte[] challenge)
      throws ProtocolException {
    if (!endsWith(message, key.prove(challenge, body(message)))) {
      return null;
    }
    ByteBuffer fields = ByteBuffer.wrap(message).position(CHALLENGE_BYTES);
    Purpose purpose = constant(Purpose.values(), fields.get());
    long incarnation = fields.getLong();
    long wantedIncarnation = fields.getLong();
    byte[] text = new byte[Address.MAX_LENGTH];
    fields.get(text);
    try {
      Address address = Address.fromBytes(text);
      var _ = TcpAddress.of(address);
      return new Hello(purpose, incarnation, wantedIncarnation, address);
    } catch (IllegalArgumentException e) {
      throw new ProtocolException("the peer's hello holds no address");
    }
  }

  static byte[] write(Answer answer, JobKey key, byte[] challenge, byte[] hello) {
    ByteBuffer message = ByteBuffer.allocate(ANSWER_BYTES);
    if (answer.verdict != Verdict.WRONG_KEY) {
      message.put((byte) answer.verdict.ordinal()).putLong(answer.incarnation);
      message.put(key.prove(challenge, hello, body(message.array())));
    }
    return message.array();
  }

  /** An answer without a valid proof is {@link Verdict#WRONG_KEY}, whatever it says. */
  static Answer readAnswer(byte[] message, JobKey key, byte[] challenge, byte[] hello)
      throws ProtocolException {
    if (!endsWith(message, key.prove(challenge, hello, body(message)))) {
      return new Answer(Verdict.WRONG_KEY, TcpAddress.ANY_INCARNATION);
    }
    ByteBuffer fields = ByteBuffer.wrap(message);
    return new Answer(constant(Verdict.values(), fields.get()), fields.getLong());
  }

  private static ByteBuffer begin(byte[] message) {
    Scheduler chance = Scheduler.system();
    return ByteBuffer.wrap(message)
        .put(MAGIC)
        .put(VERSION)
        .putLong(chance.randomLong())
        .putLong(chance.randomLong());
  }

  private static byte[] body(byte[] message) {
    return Arrays.copyOf(message, message.length - JobKey.PROOF_BYTES);
  }

  private static boolean endsWith(byte[] message, byte[] proof) {
    return MessageDigest.isEqual(
        proof, Arrays.copyOfRange(message, message.length - proof.length, message.length));
  }

  private static <T> T constant(T[] constants, byte ordinal) throws ProtocolException {
    if (ordinal < 0 || ordinal >= constants.length) {
      throw new ProtocolException("the peer's handshake holds the unknown code " + ordinal);
    }
    return constants[ordinal];
  }
}
