package io.jfabric.transports.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Address;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.Setting;
import io.jfabric.hardening.Parsing;
import io.jfabric.hardening.Scratch;
import io.jfabric.hardening.Target;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * Any text as the interface, the advertised address and the key file. Nothing is bound or looked
 * up.
 */
public final class TcpSettingsTarget implements Target {
  private static final List<HostAddress> INTERFACES =
      List.of(
          new HostAddress("lo", true, false, InetAddress.ofLiteral("127.0.0.1")),
          new HostAddress("eth0", true, false, InetAddress.ofLiteral("192.0.2.7")),
          new HostAddress("ib0", false, false, InetAddress.ofLiteral("2001:db8::7")));

  private final Scratch scratch = new Scratch();

  public TcpSettingsTarget() throws IOException {}

  @Override
  public void accept(byte[] input) throws Exception {
    String text = Parsing.text(input);
    for (Setting<String> setting : List.of(Setting.TCP_INTERFACE, Setting.TCP_ADVERTISE)) {
      Optional<TcpSettings> settings =
          Parsing.attempt(
              () ->
                  TcpSettings.of(
                      Hints.builder().set(setting, text).build(), Job.current(), () -> INTERFACES));
      if (settings.isPresent()) {
        TcpAddress place = settings.get().addressOf(7, 9);
        assertThat(TcpAddress.of(Address.parse("tcp://" + place))).isEqualTo(place);
      }
    }
    if (input.length < 256) {
      assertThat(proofBy(Parsing.resaved(text))).isEqualTo(proofBy(text));
    }
  }

  /** What the key in a file proves, which stands for the key. */
  public Optional<String> proofBy(String key) throws Exception {
    Path file = scratch.write("key", key.getBytes(StandardCharsets.UTF_8));
    Hints hints = Hints.builder().set(Setting.AUTH_KEY_FILE, file.toString()).build();
    return Parsing.attempt(() -> HexFormat.of().formatHex(JobKey.of(hints, Job.current()).prove()));
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }
}
