package io.jfabric.tools.live;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A socket between two monitors. Nothing is read as an object until both have proved the key. */
final class Connection {
  private static final int NONCE_BYTES = 16;
  private static final int BUFFER_BYTES = 64 << 10;
  private static final String ALGORITHM = "HmacSHA256";
  private static final ObjectInputFilter OUR_CLASSES =
      ObjectInputFilter.Config.createFilter(
          "maxdepth=32;io.jfabric.tools.**;java.lang.*;java.util.*;!*");

  private final InputStream in;
  private final OutputStream out;

  Connection(SocketChannel socket) {
    in = new BufferedInputStream(Channels.newInputStream(socket), BUFFER_BYTES);
    out = new BufferedOutputStream(Channels.newOutputStream(socket), BUFFER_BYTES);
  }

  void authenticate(String key, boolean dialled) throws IOException {
    byte[] own = new byte[NONCE_BYTES];
    new SecureRandom().nextBytes(own);
    out.write(own);
    out.flush();
    byte[] theirs = in.readNBytes(NONCE_BYTES);
    byte[] expected = proof(key, !dialled, theirs, own);
    out.write(proof(key, dialled, own, theirs));
    out.flush();
    if (!MessageDigest.isEqual(expected, in.readNBytes(expected.length))) {
      throw new IOException("the other side is no rank of this job");
    }
  }

  void write(Serializable value) throws IOException {
    ObjectOutputStream objects = new ObjectOutputStream(out);
    objects.writeObject(value);
    objects.flush();
  }

  @SuppressWarnings("BanSerializableRead") // From a rank of this job, and only our own classes.
  Serializable read() throws IOException {
    ObjectInputStream objects = new ObjectInputStream(in);
    objects.setObjectInputFilter(OUR_CLASSES);
    try {
      return (Serializable) objects.readObject();
    } catch (ClassNotFoundException e) {
      throw new IOException("every rank must run the same version of jfabric", e);
    }
  }

  private static byte[] proof(String key, boolean dialled, byte[] provers, byte[] others) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(
          new SecretKeySpec(
              ("tools " + dialled + key).getBytes(StandardCharsets.UTF_8), ALGORITHM));
      mac.update(provers);
      return mac.doFinal(others);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM lacks " + ALGORITHM, e);
    }
  }
}
