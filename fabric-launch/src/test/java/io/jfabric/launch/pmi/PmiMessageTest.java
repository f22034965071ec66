package io.jfabric.launch.pmi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.FabricException;
import org.junit.jupiter.api.Test;

class PmiMessageTest {
  @Test
  void repliesMayHaveExtraFieldsInAnyOrder() {
    PmiMessage reply = new PmiMessage("msg=all is well  value=x cmd=get_result rc=0\r");
    assertThat(reply.expect("get_result").expectSuccess().text("value")).isEqualTo("x");
    assertThatThrownBy(() -> reply.number("value")).hasMessageContaining("a number in value");
    assertThatThrownBy(() -> new PmiMessage("").expect("maxes"))
        .isInstanceOf(FabricException.class);
  }
}
