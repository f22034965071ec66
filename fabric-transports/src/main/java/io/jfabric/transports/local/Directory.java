package io.jfabric.transports.local;

import io.jfabric.Address;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The open NICs of this JVM. An address has a random name for the JVM, and is never reused. */
final class Directory {
  /** Guards the directory and every NIC's unclaimed links, so that two connects cannot cross. */
  static final Object LOCK = new Object();

  private static final String SCHEME = LocalProvider.NAME + "://";
  private static final Pattern FORM = Pattern.compile(SCHEME + "[0-9a-f]{16}\\.[0-9]{1,18}");
  private static final String PREFIX =
      SCHEME + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()) + ".";
  private static final AtomicLong NEXT_NUMBER = new AtomicLong();
  private static final Map<Address, LocalNic> NICS = new HashMap<>();

  private Directory() {}

  static Address newAddress() {
    return Address.parse(PREFIX + NEXT_NUMBER.getAndIncrement());
  }

  static void checkForm(Address address) {
    if (!FORM.matcher(address.toString()).matches()) {
      throw new IllegalArgumentException(
          address + " is not of the form local://JVM.NUMBER: take it from Endpoint.address()");
    }
  }

  static void add(LocalNic nic) {
    synchronized (LOCK) {
      NICS.put(nic.address(), nic);
    }
  }

  static void remove(LocalNic nic) {
    synchronized (LOCK) {
      NICS.remove(nic.address());
    }
  }

  static @Nullable LocalNic find(Address address) {
    synchronized (LOCK) {
      return NICS.get(address);
    }
  }

  static String whyAbsent(Address address) {
    return address.toString().startsWith(PREFIX)
        ? "the peer has closed its endpoint"
        : "the peer is in another JVM, and provider local joins the threads of one; use auto or shm"
            + " between processes";
  }
}
