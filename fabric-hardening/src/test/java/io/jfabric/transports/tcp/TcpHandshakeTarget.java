package io.jfabric.transports.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.hardening.Parsing;
import io.jfabric.hardening.Target;
import java.net.ProtocolException;
import java.util.Arrays;

/** Any hello or answer, from a stranger and from one who knows the key. No socket is involved. */
public final class TcpHandshakeTarget implements Target {
  private final JobKey key = new JobKey(new byte[] {7});
  private final byte[] challenge = Handshake.challenge();

  @Override
  public void accept(byte[] input) {
    byte[] hello = padded(input, Handshake.HELLO_BYTES);
    byte[] answer = padded(input, Handshake.ANSWER_BYTES);
    assertClearIfRefused(() -> Handshake.checkPreamble(hello));
    assertClearIfRefused(() -> assertThat(Handshake.readHello(hello, key, challenge)).isNull());
    assertClearIfRefused(
        () ->
            assertThat(Handshake.readAnswer(answer, key, challenge, hello).verdict())
                .isEqualTo(Handshake.Verdict.WRONG_KEY));

    sign(hello, key.prove(challenge, body(hello)));
    sign(answer, key.prove(challenge, hello, body(answer)));
    assertClearIfRefused(() -> Handshake.readAnswer(answer, key, challenge, hello));
    assertClearIfRefused(
        () -> {
          Handshake.Hello read = Handshake.readHello(hello, key, challenge);
          assertThat(Handshake.readHello(Handshake.write(read, key, challenge), key, challenge))
              .isEqualTo(read);
        });
  }

  private interface Reader {
    void read() throws ProtocolException;
  }

  private static void assertClearIfRefused(Reader reader) {
    try {
      reader.read();
    } catch (ProtocolException e) {
      Parsing.assertClear(e.getMessage());
    }
  }

  private static byte[] padded(byte[] input, int bytes) {
    byte[] message = Arrays.copyOf(input, bytes);
    Arrays.fill(message, Math.min(input.length, bytes), bytes, (byte) ' ');
    return message;
  }

  private static byte[] body(byte[] message) {
    return Arrays.copyOf(message, message.length - JobKey.PROOF_BYTES);
  }

  private static void sign(byte[] message, byte[] proof) {
    System.arraycopy(proof, 0, message, message.length - proof.length, proof.length);
  }
}
