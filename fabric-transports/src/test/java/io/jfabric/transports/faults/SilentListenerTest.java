package io.jfabric.transports.faults;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.jfabric.Address;
import io.jfabric.Completion;
import io.jfabric.ErrorCode;
import io.jfabric.Hints;
import io.jfabric.Operation;
import io.jfabric.Setting;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;

/** Another program listens at a peer's address, takes the connection and says little or nothing. */
class SilentListenerTest {
  @TempDir Path folder;
  @AutoClose final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());

  SilentListenerTest() throws IOException {}

  private Hints.Builder hints(String provider) {
    return Side.hints(provider, folder).set(Setting.CONNECT_TIMEOUT, Duration.ofMillis(200));
  }

  private void send(Side side, String provider, String incarnation) throws InterruptedException {
    Address address =
        Address.parse(provider + "://127.0.0.1:" + listener.getLocalPort() + incarnation);
    side.post(Operation.create().send(side.peers.insert(address)).tag(1));
  }

  @ParameterizedTest
  @CsvSource({"tcp,''", "tcp,jfab", "auto,''"})
  void aFixedPortFailsAtTheConnectTimeout(String provider, String said) throws Exception {
    try (Side side = new Side(hints(provider).build())) {
      send(side, provider, "");
      try (Socket socket = listener.accept()) {
        socket.getOutputStream().write(said.getBytes(StandardCharsets.US_ASCII));

        Completion entry = side.next(Side.PATIENCE);

        assertThat(entry.error()).isEqualTo(ErrorCode.ETIMEDOUT);
        assertThat(entry.errorMessage())
            .contains("gave no answer", "FABRIC_CONNECT_TIMEOUT", "FABRIC_TCP_INTERFACE");
      }
    }
  }

  @Test
  void anEndpointsOwnAddressWarnsWithTheFixAndFailsAtThePeerTimeout() throws Exception {
    List<String> warnings = new CopyOnWriteArrayList<>();
    AppenderBase<ILoggingEvent> log =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent event) {
            warnings.add(event.getFormattedMessage());
          }
        };
    log.start();
    Logger logger = (Logger) LoggerFactory.getLogger("io.jfabric.transports.tcp");
    logger.setLevel(Level.WARN);
    logger.addAppender(log);
    try (Side patient = new Side(hints("tcp").set(Setting.LINGER, Duration.ZERO).build());
        Side limited =
            new Side(hints("tcp").set(Setting.PEER_TIMEOUT, Duration.ofMillis(100)).build())) {
      send(patient, "tcp", "/0123456789abcdef");
      while (warnings.isEmpty()) {
        patient.domain.progressSet().await(() -> false, Duration.ofMillis(10));
      }
      assertThat(warnings.getFirst()).contains("FABRIC_TCP_INTERFACE", "FABRIC_PEER_TIMEOUT");
      assertThat(patient.endpoint.statistics().pendingTransmits()).isOne();

      send(limited, "tcp", "/0123456789abcdef");
      assertThat(limited.next(Side.PATIENCE).error()).isEqualTo(ErrorCode.ETIMEDOUT);
    } finally {
      logger.detachAppender(log);
      logger.setLevel(null);
    }
  }
}
