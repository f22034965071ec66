package io.jfabric.launch.cores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.reserve.Reservations;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoresTest {
  /** Two sockets of two cores of two threads, numbered as Linux does. */
  private static final List<Cpu> HOST =
      IntStream.range(0, 8).mapToObj(cpu -> new Cpu(cpu, cpu % 4 / 2, cpu % 4)).toList();

  @Test
  void jobsGetWholeCoresThenSingleThreadsThenNothing(@TempDir Path folder) {
    Reservations reservations = Reservations.in(folder.resolve("held"));
    assertThat(Cores.tryReserve(reservations, "a", 1, HOST).cpuList(0, 1)).isEqualTo("0,4");
    Cores second = Cores.tryReserve(reservations, "b", 2, HOST);
    assertThat(second.busySets()).hasToString("[0:1,5, 1:2,6]");
    assertThat(Cores.tryReserve(reservations, "c", 2, HOST).cpuList(1, 1)).isEqualTo("7");
    assertThatThrownBy(() -> Cores.tryReserve(reservations, "d", 1, HOST))
        .hasMessageContaining("0 of 8 are free");
    assertThat(Cores.tryReserve(reservations, "a", 1, HOST).cpuList(0, 1)).isEqualTo("0,4");
  }
}
