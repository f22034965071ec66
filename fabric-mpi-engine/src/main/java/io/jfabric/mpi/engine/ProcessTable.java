package io.jfabric.mpi.engine;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.Job;
import io.jfabric.Peer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The processes that this one can reach, by the numbers that groups hold. Those of its own job are
 * numbered as their ranks there; those of other jobs as they become known, so that their numbers
 * mean nothing to any other process. An address is fetched on first use, and an unused process
 * costs nothing. Call it under the rank's guard.
 */
final class ProcessTable {
  /** The number of no process. */
  static final int NONE = -1;

  private static final int FIRST_FOREIGN = 1 << 28;
  private static final String ADDRESS_KEY = "mpi.address";
  private static final int FIRST_CAPACITY = 8;

  static final class Entry {
    private final int process;
    final Peer peer;

    /** Whether sends to it have returned before they were known to have arrived. */
    boolean sentTo;

    /** Why the link to the process is lost for good, if it is. */
    @Nullable Failure loss;

    /** Whether it is of another job, and has said that it is finalizing. */
    boolean finalized;

    private Entry(int process, Peer peer) {
      this.process = process;
      this.peer = peer;
    }
  }

  private final Job job;
  private final AddressVector addresses;

  /** Open addressing, at most half full. Its size follows the peers met, and not the job's. */
  private @Nullable Entry[] table = new Entry[FIRST_CAPACITY];

  private int count;

  private final Map<Address, Integer> numbersByAddress = new HashMap<>(0);

  private final List<Contact> foreign = new ArrayList<>(0);
  private final @Nullable String key;

  /** The key is that of this job's contacts. */
  ProcessTable(Job job, AddressVector addresses, @Nullable String key) {
    this.key = key;
    this.job = job;
    this.addresses = addresses;
  }

  void publish(Address own) {
    job.put(ADDRESS_KEY, own.toString());
  }

  Entry of(int process) {
    Entry known = table[placeOf(process)];
    return known != null ? known : fetch(process);
  }

  Peer destination(int process) {
    Entry receiver = of(process);
    receiver.sentTo = true;
    return receiver.peer;
  }

  List<Integer> destinations() {
    return Arrays.stream(table)
        .filter(entry -> entry != null && entry.sentTo)
        .map(entry -> requireNonNull(entry).process)
        .toList();
  }

  /** Why a process is lost, or null if it is not. */
  @Nullable Failure lossOf(int process) {
    Entry known = table[placeOf(process)];
    return known == null ? null : known.loss;
  }

  static boolean isForeign(int process) {
    return process >= FIRST_FOREIGN;
  }

  /** A hash of the first rank's address, which no other job has. */
  long jobId() {
    return job.get(0, ADDRESS_KEY)
        .chars()
        .asLongStream()
        .reduce(1, (hash, c) -> (hash ^ c) * 0x100000001B3L);
  }

  Contact contactOf(int process) {
    return isForeign(process)
        ? foreign.get(process - FIRST_FOREIGN)
        : new Contact(jobId(), process, key, addressOf(process));
  }

  /** As {@link OtherJobs#admit}. */
  int admit(Contact contact) {
    if (contact.job() == jobId() && contact.rank() < job.size()) {
      return contact.rank();
    }
    int known = numbersByAddress.getOrDefault(contact.address(), NONE);
    if (known != NONE) {
      return known;
    }
    var _ = addresses.insert(contact.address()); // Checks it.
    int process = FIRST_FOREIGN + foreign.size();
    foreign.add(contact);
    numbersByAddress.put(contact.address(), process);
    return process;
  }

  /** The processes of other jobs that have neither finalized nor been lost. */
  List<Integer> foreignAtWork() {
    return IntStream.range(FIRST_FOREIGN, FIRST_FOREIGN + foreign.size())
        .filter(process -> !of(process).finalized && of(process).loss == null)
        .boxed()
        .toList();
  }

  void finalized(Address address) {
    int process = numbersByAddress.getOrDefault(address, NONE);
    if (process != NONE) {
      of(process).finalized = true;
    }
  }

  /** Notes that all sends to a process have arrived. */
  void settle(int process) {
    of(process).sentTo = false;
  }

  /** Where a process is, or would go. */
  private int placeOf(int process) {
    int mask = table.length - 1;
    // The product's top bits spread the ranks of a butterfly, which differ in one bit each.
    int place = (process * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(mask);
    for (Entry there = table[place];
        there != null && there.process != process;
        there = table[place]) {
      place = (place + 1) & mask;
    }
    return place;
  }

  private Entry fetch(int process) {
    String foreignKey = isForeign(process) ? contactOf(process).key() : null;
    Address address = addressOf(process);
    Peer peer =
        foreignKey == null ? addresses.insert(address) : addresses.insert(address, foreignKey);
    if (++count > table.length / 2) {
      grow();
    }
    Entry entry = new Entry(process, peer);
    table[placeOf(process)] = entry;
    return entry;
  }

  private void grow() {
    @Nullable Entry[] old = table;
    table = new Entry[2 * old.length];
    for (Entry entry : old) {
      if (entry != null) {
        table[placeOf(entry.process)] = entry;
      }
    }
  }

  /** The process with an address, or {@link #NONE}. Slow the first time. */
  int numberOf(@Nullable Address address) {
    return address == null ? NONE : numbersByAddress.computeIfAbsent(address, this::search);
  }

  // A rank whose messages only wildcards have received is in no table, so the job must be asked.
  private int search(Address address) {
    for (Entry entry : table) {
      if (entry != null && entry.peer.address().equals(address)) {
        return entry.process;
      }
    }
    return IntStream.range(0, job.size())
        .filter(rank -> addressOf(rank).equals(address))
        .findFirst()
        .orElse(NONE);
  }

  private Address addressOf(int process) {
    return isForeign(process)
        ? contactOf(process).address()
        : Address.parse(job.get(process, ADDRESS_KEY));
  }
}
