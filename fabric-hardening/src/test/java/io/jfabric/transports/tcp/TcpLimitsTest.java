package io.jfabric.transports.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.jfabric.Address;
import io.jfabric.Setting;
import io.jfabric.hardening.LiveEndpoint;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a listener refuses of callers on loopback. */
class TcpLimitsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"+mark", "+mark+"})
  void helloWithHalfAnAutoAddressCostsItsConnection(String ending) throws IOException {
    try (LiveEndpoint live = new LiveEndpoint("auto", folder);
        Socket socket = TcpStreamTarget.call(live.endpoint.address())) {
      TcpStreamTarget.greet(
          socket, Address.parse("auto://127.0.0.1:0/0000000000000001" + ending), 1, live);
      socket.setSoTimeout(1);
      live.until("the hang-up", () -> hasEnded(socket));
      live.assertStillServes();
    }
  }

  @Test
  void oneCallerTooManyDropsTheOldest() throws IOException {
    List<Socket> callers = new ArrayList<>();

    try (LiveEndpoint live =
        new LiveEndpoint(
            LiveEndpoint.hints("tcp", folder).set(Setting.CONNECT_TIMEOUT, Duration.ofHours(1)))) {
      for (int i = 0; i <= 1024; i++) {
        callers.add(TcpStreamTarget.call(live.endpoint.address()));
        assertThat(callers.getLast().getInputStream().readNBytes(Handshake.CHALLENGE_BYTES))
            .hasSize(Handshake.CHALLENGE_BYTES);
      }
      assertThat(hasEnded(callers.getFirst())).isTrue();
      callers.get(1).setSoTimeout(1);
      assertThat(hasEnded(callers.get(1))).isFalse();
      live.assertStillServes();
    } finally {

      callers.forEach(caller -> assertThatCode(caller::close).doesNotThrowAnyException());
    }
  }

  private static boolean hasEnded(Socket socket) {
    try {
      return socket.getInputStream().read() < 0;
    } catch (IOException e) {
      return e instanceof SocketException;
    }
  }
}
