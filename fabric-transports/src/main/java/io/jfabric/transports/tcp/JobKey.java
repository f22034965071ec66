package io.jfabric.transports.tcp;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.Setting;
import io.jfabric.internal.os.FileDescriptors;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** The secret that the endpoints of one job share. It never leaves the process. */
final class JobKey {
  static final int PROOF_BYTES = 32;
  static final int MAX_FILE_BYTES = 4096;

  private static final int CRYPTOGRAPHY_DESCRIPTORS = 6;
  private static final String ALGORITHM = "HmacSHA256";
  private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

  private final byte[] secret;
  private @Nullable Mac mac;

  JobKey(byte[] secret) {
    this.secret = secret.clone();
  }

  /** The key of the settings, else the launcher's, else none. */
  static JobKey of(Hints hints, Job job) {
    String text = hints.get(Setting.AUTH_KEY);
    String file = hints.get(Setting.AUTH_KEY_FILE);
    if (text.isEmpty() && !file.isEmpty()) {
      return new JobKey(read(file));
    }
    String chosen = text.isEmpty() ? job.authKey().orElse("") : text;
    return new JobKey(chosen.getBytes(StandardCharsets.UTF_8));
  }

  /** Any bytes make a key, but what an editor adds around lines of text is no part of it. */
  private static byte[] read(String file) {
    byte[] content;
    try (InputStream in = new FileInputStream(file)) {
      content = in.readNBytes(MAX_FILE_BYTES + 1);
    } catch (IOException e) {
      throw new FabricException(
          ErrorCode.EIO,
          "cannot read the key file that " + Setting.AUTH_KEY_FILE + " names: " + e.getMessage(),
          e);
    }
    String key =
        new String(content, StandardCharsets.ISO_8859_1)
            .replaceFirst("^" + BYTE_ORDER_MARK, "")
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty())
            .collect(Collectors.joining("\n"));
    if (key.isEmpty() || content.length > MAX_FILE_BYTES) {
      throw new FabricException(
          ErrorCode.EINVAL,
          "the key file "
              + file
              + (content.length > MAX_FILE_BYTES
                  ? " is too long, at "
                      + Math.max(content.length, new File(file).length())
                      + " bytes or more"
                  : " is empty")
              + ": put a secret of 1 to "
              + MAX_FILE_BYTES
              + " bytes in it, such as the output of `openssl rand -hex 32`");
    }
    return key.getBytes(StandardCharsets.ISO_8859_1);
  }

  boolean isEmpty() {
    return secret.length == 0;
  }

  /**
   * Starts the JDK's cryptography, which reads files and stays broken if it cannot. For the I/O
   * thread.
   *
   * @throws IOException if too few descriptors are free for that just now
   */
  void prepare() throws IOException {
    if (mac == null) {
      FileDescriptors.requireFree(CRYPTOGRAPHY_DESCRIPTORS);
      mac = newMac();
    }
  }

  /** Proof that whoever wrote these parts knows the key. For the I/O thread. */
  byte[] prove(byte[]... parts) {
    if (mac == null) {
      mac = newMac();
    }
    for (byte[] part : parts) {
      mac.update(part);
    }
    return mac.doFinal();
  }

  /** Slow the first time, and a job that stays in shared memory never needs it. */
  private Mac newMac() {
    try {
      Mac made = Mac.getInstance(ALGORITHM);
      // HMAC pads its key with zeros, so this is the empty key, which SecretKeySpec refuses.
      made.init(new SecretKeySpec(isEmpty() ? new byte[1] : secret, ALGORITHM));
      return made;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM lacks " + ALGORITHM, e);
    }
  }
}
