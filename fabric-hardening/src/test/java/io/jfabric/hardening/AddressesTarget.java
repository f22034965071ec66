package io.jfabric.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Address;
import io.jfabric.Hints;
import io.jfabric.core.spi.Device;
import io.jfabric.sim.nic.Addresses;
import io.jfabric.transports.auto.AutoProvider;
import io.jfabric.transports.shm.ShmProvider;
import io.jfabric.transports.tcp.TcpAddress;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/** Any text or bytes as an address of any provider. They are only parsed: no NIC is open. */
final class AddressesTarget implements Target {
  private final Scratch scratch = new Scratch();
  private final Hints hints = LiveEndpoint.hints("auto", scratch.folder()).build();
  private final List<Device> devices =
      List.of(new AutoProvider().openDevice(hints), new ShmProvider().openDevice(hints));

  AddressesTarget() throws IOException {}

  @Override
  public void accept(byte[] input) throws Exception {
    var _ = Parsing.attempt(() -> Address.fromBytes(input));
    String text = Parsing.text(input);
    Optional<Address> parsed = Parsing.attempt(() -> Address.parse(text));
    if (parsed.isEmpty()) {
      return;
    }
    Address address = parsed.get();
    assertThat(Address.fromBytes(address.toBytes())).isEqualTo(address);
    assertThat(Address.parse(Parsing.resaved(text))).isEqualTo(address);
    assertThat(Address.fromBytes(Parsing.resaved(text).getBytes(StandardCharsets.UTF_8)))
        .isEqualTo(address);
    var _ = Parsing.attempt(() -> Addresses.rankOf(address));
    Parsing.attempt(() -> TcpAddress.of(address))
        .ifPresent(
            place -> assertThat(TcpAddress.of(Address.parse("tcp://" + place))).isEqualTo(place));
    for (Device device : devices) {
      var _ =
          Parsing.attempt(
              () -> {
                device.checkAddress(address);
                return address;
              });
    }
  }

  @Override
  public void close() throws IOException {
    devices.forEach(Device::close);
    scratch.close();
  }
}
