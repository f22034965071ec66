package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.AddressVector;
import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** An endpoint of a {@link Rig}, and the completions that the test has yet to look at. */
public final class Node {
  public final Domain domain;
  public final AddressVector peers;
  public final CompletionQueue queue;
  public final Endpoint endpoint;
  public final List<Completion> unclaimed = new ArrayList<>();
  private final Rig rig;

  Node(Rig rig, Domain domain, AddressVector peers, CompletionQueue queue, Endpoint endpoint) {
    this.rig = rig;
    this.domain = domain;
    this.peers = peers;
    this.queue = queue;
    this.endpoint = endpoint;
  }

  public Peer peer(Node other) {
    return peers == null ? Peer.ANY : peers.insert(other.endpoint.address());
  }

  /** Closes a node that has its domain to itself. */
  public void closeWithDomain() {
    endpoint.close();
    queue.close();
    peers.close();
    domain.close();
  }

  public void collect() {
    while (true) {
      Completion entry = Completion.create();
      CompletionQueue.Result result = queue.read(entry);
      if (result == CompletionQueue.Result.EMPTY) {
        return;
      }
      unclaimed.add(result == CompletionQueue.Result.COMPLETED ? entry : queue.readError(entry));
    }
  }

  public void post(Operation operation) {
    rig.until(() -> endpoint.tryPost(operation));
  }

  public void send(Node to, long tag, MemorySegment bytes, Object context) {
    post(Operation.create().send(peer(to)).tag(tag).buffer(bytes).context(context));
  }

  /** Posts a receive from any peer, and returns its buffer. */
  public MemorySegment receive(long tag, int capacityBytes, Object context) {
    MemorySegment buffer = Bytes.zeros(capacityBytes);
    post(Operation.create().receive(Peer.ANY).tag(tag).buffer(buffer).context(context));
    return buffer;
  }

  /** Waits for the oldest entry with a context, and takes it. */
  public Completion next(Object context) {
    Predicate<Completion> wanted = entry -> Objects.equals(entry.context(), context);
    rig.until(() -> unclaimed.stream().anyMatch(wanted));
    Completion entry = unclaimed.stream().filter(wanted).findFirst().orElseThrow();
    unclaimed.remove(entry);
    return entry;
  }

  public Completion done(Object context) {
    Completion entry = next(context);
    assertThat(entry.failed()).as("%s", entry).isFalse();
    return entry;
  }

  public Completion failed(Object context, ErrorCode... anyOf) {
    Completion entry = next(context);
    assertThat(entry.failed()).as("%s", entry).isTrue();
    assertThat(entry.error()).as("%s", entry).isIn((Object[]) anyOf);
    return entry;
  }

  /** Waits for so many entries, all of them successes, and takes them. */
  public List<Completion> done(int count, String what) {
    rig.until(() -> unclaimed.size() >= count);
    List<Completion> entries = List.copyOf(unclaimed);
    unclaimed.clear();
    assertThat(entries).as(what).hasSize(count).noneMatch(Completion::failed);
    return entries;
  }

  public void assertQuiet() {
    rig.settle();
    assertThat(unclaimed).isEmpty();
  }

  /** Waits until so many messages are unexpected here. */
  public void holds(int messages) {
    rig.until(() -> endpoint.statistics().unexpectedMessages() == messages);
  }

  @Override
  public String toString() {
    return endpoint.describePending() + "\n  unclaimed: " + unclaimed.stream().limit(5).toList();
  }
}
