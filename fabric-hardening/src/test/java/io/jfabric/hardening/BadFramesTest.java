package io.jfabric.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.Completion;
import io.jfabric.Endpoint;
import io.jfabric.EndpointType;
import io.jfabric.ErrorCode;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.Status;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Frames that are well-formed and still make no sense. */
class BadFramesTest {
  private static final Address PEER = Address.parse("puppet://peer");

  private final Application application =
      new Application(EndpointType.RELIABLE, new Choices(new byte[0]));
  private final AddressVector vector = application.domain.openAddressVector();
  private final Endpoint endpoint = application.endpoint().addressVector(vector).open();
  private final Puppets.PuppetNic nic = application.puppets.nics.getFirst();
  private final Puppet peer = nic.peer(PEER);

  /** Starts a read, and returns its frame. */
  private long[] read() {
    assertThat(
            endpoint.tryRead(MemorySegment.ofArray(new byte[8]), vector.insert(PEER), 4, 0, "read"))
        .isTrue();
    return peer.heard.getFirst();
  }

  private void assertReadFails(String reason) {
    application.domain.progress();
    Completion entry = application.queue.readError(Completion.create());
    assertThat(entry.context()).isEqualTo("read");
    assertThat(entry.error()).isEqualTo(ErrorCode.EPROTO);
    assertThat(entry.errorMessage()).contains(PEER.toString(), reason);
    assertThat(peer.closed).isTrue();
  }

  @Test
  void readDoesNotSucceedWithoutItsBytes() {
    peer.say(new Header().done(read()[1], Status.OK, 0), 0);
    assertReadFails("without its bytes");
  }

  @Test
  void streamDoesNotBreakWithoutAReason() {
    peer.say(new Header().start(FrameKind.BROKEN, 0).field(0, Status.OK).word(read()[5]), 0);
    assertReadFails("without a reason");
  }

  @Test
  void noticeHasNoNegativeLength() {
    var _ = read();
    peer.say(
        new Header()
            .start(FrameKind.NOTICE, Header.HAS_DATA)
            .word(application.keys().getFirst())
            .word(-8)
            .word(0),
        0);
    assertReadFails("-8");
  }

  @Test
  void peerWithTheEndpointsOwnAddressIsTurnedAway() {
    Puppet twin = nic.peer(endpoint.address());
    twin.say(new Header().start(FrameKind.EAGER, 0).word(0), 8);
    application.settle();
    assertThat(twin.closed).isTrue();
    assertThat(endpoint.statistics().unexpectedMessages()).isZero();
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 8, Long.MAX_VALUE - 7})
  void regionWhosePaddingExceedsItHasNoBytes(long offset) {
    var region =
        new ExposedMemory(
            MemorySegment.ofArray(new long[8]), Rights.withPadding(Rights.READ, 1 << 20));
    assertThat(Rights.check(region, Rights.READ, offset, 8)).isEqualTo(Status.OUT_OF_RANGE);
  }
}
