package io.jfabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
  @Test
  void textAndBytesGiveTheSameAddressBack() {
    Address address = Address.parse(" tcp://[fe80::1%eth0]:80/x\r\n");
    assertThat(address)
        .hasToString("tcp://[fe80::1%eth0]:80/x")
        .isEqualTo(Address.fromBytes(address.toBytes()));
    assertThat(address.provider()).isEqualTo("tcp");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "shm", "shm://", "://x", "shm://a b", "shm://é"})
  void malformedTextIsRefusedByValue(String text) {
    assertThatThrownBy(() -> Address.parse(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("\"" + text + "\"");
  }

  @Test
  void overlongAndBinaryInputIsRefused() {
    assertThatThrownBy(() -> Address.parse("shm://" + "x".repeat(507)))
        .hasMessageContainingAll("512", "513");
    assertThatThrownBy(() -> Address.fromBytes(new byte[] {'a', ':', '/', '/', -1}))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
