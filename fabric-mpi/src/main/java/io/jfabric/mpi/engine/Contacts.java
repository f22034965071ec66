package io.jfabric.mpi.engine;

import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.Job;
import io.jfabric.Peer;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The other ranks as peers. An address is fetched on first use, and an unused rank costs nothing.
 */
final class Contacts {
  private static final String ADDRESS_KEY = "mpi.address";
  private static final int FIRST_CAPACITY = 8;

  static final class Contact {
    private final int worldRank;
    final Peer peer;

    /** Whether a send has got through, so that later ones leave without further progress. */
    boolean reached;

    private Contact(int worldRank, Peer peer) {
      this.worldRank = worldRank;
      this.peer = peer;
    }
  }

  private final Job job;
  private final AddressVector addresses;

  /** Open addressing, at most half full. Its size follows the peers met, and not the job's. */
  private @Nullable Contact[] table = new Contact[FIRST_CAPACITY];

  private int count;

  private final Map<Address, Integer> ranksByAddress = new HashMap<>(0);

  Contacts(Job job, AddressVector addresses, Address own) {
    this.job = job;
    this.addresses = addresses;
    job.put(ADDRESS_KEY, own.toString());
  }

  Contact of(int worldRank) {
    Contact known = table[placeOf(worldRank)];
    return known != null ? known : fetch(worldRank);
  }

  /** Where a rank is, or would go. */
  private int placeOf(int worldRank) {
    int mask = table.length - 1;
    // The product's top bits spread the ranks of a butterfly, which differ in one bit each.
    int place = (worldRank * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(mask);
    for (Contact there = table[place];
        there != null && there.worldRank != worldRank;
        there = table[place]) {
      place = (place + 1) & mask;
    }
    return place;
  }

  private Contact fetch(int worldRank) {
    Peer peer = addresses.insert(addressOf(worldRank));
    if (++count > table.length / 2) {
      grow();
    }
    Contact contact = new Contact(worldRank, peer);
    table[placeOf(worldRank)] = contact;
    return contact;
  }

  private void grow() {
    @Nullable Contact[] old = table;
    table = new Contact[2 * old.length];
    for (Contact contact : old) {
      if (contact != null) {
        table[placeOf(contact.worldRank)] = contact;
      }
    }
  }

  /** The world rank with an address, or {@link Failure#NO_RANK}. Slow the first time. */
  int rankOf(@Nullable Address address) {
    return address == null
        ? Failure.NO_RANK
        : ranksByAddress.computeIfAbsent(address, this::search);
  }

  // A rank whose messages only wildcards have received is in no table, so the job must be asked.
  private int search(Address address) {
    for (Contact contact : table) {
      if (contact != null && contact.peer.address().equals(address)) {
        return contact.worldRank;
      }
    }
    return IntStream.range(0, job.size())
        .filter(rank -> addressOf(rank).equals(address))
        .findFirst()
        .orElse(Failure.NO_RANK);
  }

  private Address addressOf(int worldRank) {
    return Address.parse(job.get(worldRank, ADDRESS_KEY));
  }
}
