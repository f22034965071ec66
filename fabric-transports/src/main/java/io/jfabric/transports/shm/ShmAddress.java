package io.jfabric.transports.shm;

import io.jfabric.Address;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A NIC's address: its domain's random name, and its number there. */
record ShmAddress(String domain, int nic) {
  static final String PROVIDER = "shm";

  /** Matches {@link #toString()}, with the domain and the number as groups. */
  static final String FORM = "([0-9a-f]{16})\\.(0|[1-9][0-9]{0,8})";

  private static final Pattern ADDRESS = Pattern.compile(PROVIDER + "://" + FORM);

  static ShmAddress of(Address address) {
    Matcher parts = ADDRESS.matcher(address.toString());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "malformed address "
              + address
              + ": expected shm://DOMAIN.NUMBER with 16 hexadecimal digits and at most 9 decimal ones;"
              + " pass the text of Endpoint.address() unchanged");
    }
    return of(parts);
  }

  /** From a match whose first two groups are those of {@link #FORM}. */
  static ShmAddress of(Matcher parts) {
    return new ShmAddress(parts.group(1), Integer.parseInt(parts.group(2)));
  }

  Address toAddress() {
    return Address.parse(PROVIDER + "://" + this);
  }

  // Written out, since linking a record's own costs every job 10 ms.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ShmAddress that && domain.equals(that.domain) && nic == that.nic;
  }

  @Override
  public int hashCode() {
    return 31 * domain.hashCode() + nic;
  }

  @Override
  public String toString() {
    return domain + "." + nic;
  }
}
