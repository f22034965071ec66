package io.jfabric.sim.nic;

import io.jfabric.Address;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Addresses are {@code gni-sim://MACHINE/RANK.LIFE.NIC}; the last two count from 0. */
public final class Addresses {
  public static final String PROVIDER = "gni-sim";

  private static final Pattern FORM =
      Pattern.compile(PROVIDER + "://[a-z0-9]+/(\\d{1,9})\\.\\d{1,9}\\.\\d{1,18}");

  private Addresses() {}

  static Address of(String machine, int rank, int life, long nic) {
    return Address.parse(PROVIDER + "://" + machine + "/" + rank + "." + life + "." + nic);
  }

  /**
   * The rank that an address belongs to.
   *
   * @throws IllegalArgumentException if it is not the simulator's
   */
  public static int rankOf(Address address) {
    Matcher form = FORM.matcher(address.toString());
    if (!form.matches()) {
      throw new IllegalArgumentException(
          "malformed address \""
              + address
              + "\": expected gni-sim://MACHINE/RANK.LIFE.NIC; pass the text of Endpoint.address() unchanged");
    }
    return Integer.parseInt(form.group(1));
  }
}
