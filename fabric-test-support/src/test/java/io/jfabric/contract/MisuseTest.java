package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Access;
import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.Capability;
import io.jfabric.CompletionQueue;
import io.jfabric.Counted;
import io.jfabric.Counter;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.Fabric;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Misuse throws at the call, says what was wrong, and changes nothing. */
class MisuseTest {
  @OnEveryProvider
  void unusableBuffersAreRefused(String provider) throws Exception {
    try (Rig rig = new Rig(provider);
        Arena confined = Arena.ofConfined()) {
      Node alice = rig.node();
      Peer self = alice.peer(alice);
      MemorySegment closed;
      try (Arena arena = Arena.ofShared()) {
        closed = arena.allocate(24);
      }
      MemorySegment readOnly = Bytes.zeros(24).asReadOnly();
      Endpoint endpoint = alice.endpoint;

      refused(NullPointerException.class, () -> post(endpoint.trySend(null, self, 1)), "null");
      refused(
          IllegalStateException.class,
          () -> post(endpoint.trySend(closed, self, 1)),
          "24 bytes",
          "closed");
      refused(IllegalStateException.class, () -> post(endpoint.tryInject(closed, self)), "closed");
      refused(
          IllegalArgumentException.class,
          () -> post(endpoint.tryReceive(readOnly, Peer.ANY, 1)),
          "read-only");
      refused(
          IllegalArgumentException.class,
          () -> post(endpoint.tryRead(readOnly, self, 1, 0, 1)),
          "read-only");
      refused(
          IllegalArgumentException.class,
          () -> post(endpoint.trySend(confined.allocate(8), self, 1)),
          "Arena.ofShared");
      refused(
          IllegalArgumentException.class,
          () -> post(endpoint.tryReceive(confined.allocate(8), Peer.ANY, 1)),
          "Arena.ofShared");
      refused(
          IllegalArgumentException.class,
          () -> alice.domain.register(confined.allocate(8), Access.REMOTE_READ),
          "Arena.ofShared");
      refused(
          IllegalArgumentException.class,
          () -> alice.domain.register(readOnly, Access.REMOTE_WRITE),
          "read-only");
      refused(
          IndexOutOfBoundsException.class,
          () -> Operation.create().send(self).buffer(readOnly, 20, 5),
          "5 bytes at offset 20",
          "24");
      refused(
          IndexOutOfBoundsException.class,
          () -> Operation.create().send(self).buffer(readOnly, Long.MAX_VALUE, 2),
          "24");
      refused(
          IllegalArgumentException.class,
          () -> post(endpoint.tryInject(Bytes.zeros(257), self)),
          "257",
          "256");
      assertUntouched(alice);

      assertThat(endpoint.tryInjectTagged(confined.allocate(8), self, 1))
          .as("an inject keeps nothing")
          .isTrue();
      alice.holds(1);
    }
  }

  @OnEveryProvider
  void unknownPeersAndForeignObjectsAreRefused(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      refused(
          IllegalArgumentException.class,
          () -> post(alice.endpoint.trySend(Bytes.zeros(1), bob.peer(alice), 1)),
          "peer 0",
          "insert");
      refused(
          IllegalArgumentException.class,
          () -> post(alice.endpoint.trySend(Bytes.zeros(1), Peer.ANY, 1)),
          "Peer.ANY");
      refused(
          IllegalArgumentException.class,
          () -> alice.peers.insert(Address.parse("verbs://x")),
          "verbs://x",
          provider);
      refused(
          IllegalArgumentException.class,
          () -> alice.peers.insert(Address.parse(provider + "://?")),
          provider + "://?");
      refused(
          IllegalArgumentException.class,
          () -> alice.domain.endpoint().completionQueue(bob.queue),
          "completion queue",
          "domain");
      assertThat(alice.peers.size()).isZero();
      assertUntouched(alice);
    }
  }

  @OnEveryProvider
  void aCapabilityThatWasNotAskedForIsRefusedByName(String provider) throws Exception {
    try (Fabric fabric =
            Fabric.open(
                Hints.builder().provider(provider).capabilities(Capability.MESSAGE).build());
        Domain domain = fabric.openDomain();
        AddressVector peers = domain.openAddressVector();
        Counter counter = domain.openCounter();
        Endpoint endpoint = domain.endpoint().addressVector(peers).open()) {
      Peer self = peers.insert(endpoint.address());
      Map<Capability, Operation> posts = new EnumMap<>(Capability.class);
      posts.put(Capability.TAGGED, Operation.create().send(self).tag(1));
      posts.put(Capability.RMA, Operation.create().write(self, 1, 0));
      posts.put(
          Capability.ATOMIC,
          Operation.create().atomic(self, 1, 0, AtomicOperator.SUM, AtomicType.INT8));
      posts.put(Capability.MULTI_RECEIVE, Operation.create().receive(Peer.ANY).multiReceive());
      posts.put(Capability.TRIGGER, Operation.create().send(self).after(counter, 1));
      posts.put(Capability.FENCE, Operation.create().send(self).fence());
      posts.forEach(
          (capability, post) ->
              refused(
                  IllegalStateException.class,
                  () -> post(endpoint.tryPost(post)),
                  "Capability." + capability));
      refused(
          IllegalStateException.class,
          () -> domain.endpoint().counter(counter, Counted.REMOTE_READ),
          "RMA_EVENT");
    }
  }

  @OnEveryProvider
  void operationsThatMakeNoSenseAreRefused(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Peer self = alice.peer(alice);
      Counter counter = rig.own(alice.domain.openCounter());
      Map<String, Operation> posts = new LinkedHashMap<>();
      posts.put("no verb", Operation.create());
      posts.put("peek() does not go with the verb send", Operation.create().send(self).peek());
      posts.put("ignore() needs tag()", Operation.create().receive(self).ignore(1));
      posts.put(
          "after() does not go with inject()",
          Operation.create().send(self).inject().after(counter, 1));
      posts.put(
          "has claimed no message", Operation.create().receive(self).tag(1).claim().context("x"));
      posts.put(
          "multiples of 4",
          Operation.create()
              .atomic(self, 1, 2, AtomicOperator.SUM, AtomicType.INT32)
              .buffer(Bytes.zeros(4)));
      posts.put(
          "BITWISE_OR on DOUBLE",
          Operation.create()
              .atomic(self, 1, 0, AtomicOperator.BITWISE_OR, AtomicType.DOUBLE)
              .buffer(Bytes.zeros(8)));
      posts.put(
          "8 bytes in result(), not 4",
          Operation.create()
              .atomic(self, 1, 0, AtomicOperator.SUM, AtomicType.INT32)
              .buffer(Bytes.zeros(8))
              .result(Bytes.zeros(4)));
      posts.forEach(
          (message, post) ->
              refused(IllegalArgumentException.class, () -> alice.post(post), message));
      assertUntouched(alice);
    }
  }

  @OnEveryProvider
  void whatIsInUseCannotCloseAndWhatIsClosedCannotBeUsed(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Peer self = alice.peer(alice);
      for (AutoCloseable busy : List.of(alice.queue, alice.peers, alice.domain)) {
        assertThatThrownBy(busy::close)
            .hasMessageContaining(alice.endpoint.toString())
            .hasFieldOrPropertyWithValue("code", ErrorCode.EBUSY);
      }
      refused(FabricException.class, rig.fabric::close, "domain 1");
      CompletionQueue queue = alice.domain.openCompletionQueue();
      queue.close();
      queue.close();
      alice.endpoint.close();

      refused(
          IllegalStateException.class,
          () -> queue.poll(entry -> {}),
          "completion queue",
          "is closed");
      refused(
          IllegalStateException.class,
          () -> post(alice.endpoint.trySend(Bytes.zeros(1), self, 1)),
          "endpoint",
          "is closed");
    }
  }

  private static void post(boolean accepted) {
    throw new IllegalCallerException("the post returned " + accepted);
  }

  private static void refused(
      Class<? extends Exception> type, ThrowingCallable call, String... words) {
    assertThatThrownBy(call).isInstanceOf(type).hasMessageContainingAll(words);
  }

  private static void assertUntouched(Node node) {
    node.assertQuiet();
    assertThat(node.endpoint.describePending()).endsWith("nothing is pending");
    assertThat(node.endpoint.statistics().peers()).isZero();
  }
}
