package io.jfabric.transports.shm;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class DoorbellTest {
  /** The domains here are no devices, so no tick wakes them. */
  @Test
  void aPeerWhoseSocketsWereDeletedIsStillWoken(@TempDir Path base) throws Exception {
    Watchdog watchdog = Watchdog.acquire();
    try (DomainFolder own = DomainFolder.create(base);
        DomainFolder sleeper = DomainFolder.create(base)) {
      Semaphore wakes = new Semaphore(0);
      MonitorServer server = watchdog.serve(sleeper.livenessSocket(), wakes::release);
      PeerDomain peer = new PeerDomain(sleeper.domain, own, watchdog);
      peer.monitor.check();
      DomainFolder.remove(sleeper.path);

      peer.ringDoorbell();
      assertThat(wakes.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
      peer.monitor.close();
      server.close();
    } finally {
      watchdog.release();
    }
  }
}
