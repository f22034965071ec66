package io.jfabric.transports.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Access;
import io.jfabric.ErrorCode;
import io.jfabric.Hints;
import io.jfabric.MemoryRegion;
import io.jfabric.Progress;
import io.jfabric.Setting;
import io.jfabric.transports.Host;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Regions that another process has mapped, on a file system that holds one of them at a time. */
class ClosedRegionTest {
  private static final int BYTES = Roles.RACED_BYTES;

  @TempDir Path folder;
  private boolean mounted;

  @BeforeEach
  void mount() throws InterruptedException {
    mounted = Host.succeeds("mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", folder.toString());
    Host.require(mounted, "root, to mount a tmpfs");
  }

  @AfterEach
  void unmount() throws InterruptedException {
    if (mounted) {
      Host.run("umount", "--lazy", folder.toString());
    }
  }

  private Hints.Builder hints(String provider) {
    return Side.hints(provider, folder).progress(Progress.AUTO);
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "auto"})
  void anyDomainGetsTheMemoryAtOnceThoughThePeerCallsNothing(String provider) throws Exception {
    try (Side owner = new Side(hints(provider).build());
        Side other = new Side(hints(provider).build());
        Child peer = new Child(provider, folder, "map", owner.endpoint.address())) {
      for (int round = 0; round < 10; round++) {
        try (MemoryRegion region = owner.domain.allocate(BYTES, Access.values())) {
          assertThat(region.segment().isMapped()).isTrue();
          peer.tell(region.key());
          assertThat(peer.answer()).isEqualTo("written");
        }
        if (round % 2 == 0) {
          try (MemoryRegion region = other.domain.allocate(BYTES)) {
            assertThat(region.segment().isMapped()).isTrue();
          }
        }
      }
    }
  }

  @Test
  void aPeerThatIsStillWritingGetsAnErrorAndHarmsNothing() throws Exception {
    MemorySegment zeros = MemorySegment.ofArray(new byte[BYTES]);
    try (Side owner = new Side(hints("shm").build());
        Child peer = new Child("shm", folder, "race", owner.endpoint.address())) {
      for (int round = 0; round < 20; round++) {
        try (MemoryRegion region = owner.domain.allocate(BYTES, Access.values())) {
          peer.tell(region.key());
          assertThat(peer.answer()).isEqualTo("started");
        }
        try (MemoryRegion next = owner.domain.allocate(BYTES, Access.values())) {
          assertThat(peer.answer()).isEqualTo("EACCES");
          assertThat(next.segment().mismatch(zeros)).isNegative();
        }
      }
    }
  }

  @Test
  void aStoppedPeerThatHoldsTheMemoryIsNamed() throws Exception {
    try (Side owner =
            new Side(hints("shm").set(Setting.CONNECT_TIMEOUT, Duration.ofMillis(100)).build());
        Side patient = new Side(hints("shm").set(Setting.CONNECT_TIMEOUT, Side.PATIENCE).build());
        Child peer = new Child("shm", folder, "map", owner.endpoint.address())) {
      try (MemoryRegion region = owner.domain.allocate(BYTES, Access.values())) {
        peer.tell(region.key());
        assertThat(peer.answer()).isEqualTo("written");
        peer.stop();
      }
      assertThatThrownBy(() -> owner.domain.allocate(BYTES))
          .hasFieldOrPropertyWithValue("code", ErrorCode.ENOSPC)
          .hasMessageContainingAll("paused", peer.address.toString().substring(6, 22));
      peer.signal("CONT");
      patient.domain.allocate(BYTES).close();
    }
  }
}
