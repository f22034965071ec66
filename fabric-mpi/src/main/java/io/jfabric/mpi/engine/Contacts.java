package io.jfabric.mpi.engine;

import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.Job;
import io.jfabric.Peer;
import org.jspecify.annotations.Nullable;

/**
 * The other ranks as peers. An address is fetched on first use, and an unused rank costs nothing.
 */
final class Contacts {
  private static final String ADDRESS_KEY = "mpi.address";
  private static final int PAGE_SHIFT = 5;
  private static final int PAGE_SIZE = 1 << PAGE_SHIFT;

  static final class Contact {
    final Peer peer;

    /** Whether a send has got through, so that later ones leave without further progress. */
    boolean reached;

    private Contact(Peer peer) {
      this.peer = peer;
    }
  }

  private final Job job;
  private final AddressVector addresses;
  private final @Nullable Contact[] @Nullable [] pages;

  Contacts(Job job, AddressVector addresses, Address own) {
    this.job = job;
    this.addresses = addresses;
    pages = new Contact[Math.ceilDiv(job.size(), PAGE_SIZE)][];
    job.put(ADDRESS_KEY, own.toString());
  }

  Contact of(int worldRank) {
    var page = pages[worldRank >> PAGE_SHIFT];
    Contact known = page == null ? null : page[worldRank & (PAGE_SIZE - 1)];
    return known != null ? known : fetch(worldRank);
  }

  private Contact fetch(int worldRank) {
    var page = pages[worldRank >> PAGE_SHIFT];
    if (page == null) {
      page = new Contact[PAGE_SIZE];
      pages[worldRank >> PAGE_SHIFT] = page;
    }
    Contact contact = new Contact(addresses.insert(Address.parse(job.get(worldRank, ADDRESS_KEY))));
    page[worldRank & (PAGE_SIZE - 1)] = contact;
    return contact;
  }

  /** Has the next send to a peer wait for its outcome. */
  void doubt(@Nullable Peer peer) {
    for (var page : pages) {
      for (int i = 0; page != null && i < PAGE_SIZE; i++) {
        Contact contact = page[i];
        if (contact != null && contact.peer == peer) {
          contact.reached = false;
        }
      }
    }
  }
}
