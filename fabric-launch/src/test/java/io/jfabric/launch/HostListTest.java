package io.jfabric.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostListTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a:2,b:2 | 4 | {a=[0, 1], b=[2, 3]}",
        "a:4,b:4 | 3 | {a=[0, 1, 2]}",
        "a,b | 5 | {a=[0, 1, 2], b=[3, 4]}",
        "a, b ,c, | 2 | {a=[0], b=[1]}",
        "a,b:3,c:0 | 4 | {a=[0], b=[1, 2, 3]}",
        "a,b,a | 3 | {a=[0, 2], b=[1]}",
        "me@a.example:1,[fd00::1]:1,fd00::2,LOCALHOST | 4 | {me@a.example=[0], fd00::1=[1], fd00::2=[2], localhost=[3]}"
      })
  void ranksFillTheSlotsInOrderAndOtherHostsShareTheRest(String list, int size, String placement) {
    assertThat(HostList.parse(list).place(size)).hasToString(placement);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a:2,b:1 | 4 ranks: the hosts have 3 slots",
        "a:two | \"two\" is no number of slots",
        "a:-1 | \"-1\" is no number of slots",
        "a:99999999999 | is no number of slots",
        "-v | \"-v\" is no host",
        "a user=me | cannot use \"user=me\"",
        ", | names no host"
      })
  void aListThatCannotWorkIsExplained(String list, String message) {
    assertThatThrownBy(() -> HostList.parse(list).place(4))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aFileMayMixTheFormsAndComeFromAnyEditor(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("hosts");
    Files.writeString(file, "\uFEFFa slots = 2 max_slots=8\r\n\r\n# spare\r\n\tb:1 # MPICH\r\nc");
    assertThat(HostList.read(file).place(5)).hasToString("{a=[0, 1], b=[2], c=[3, 4]}");
    Files.writeString(file, "a\nb slots=\n");
    assertThatThrownBy(() -> HostList.read(file)).hasMessageContaining("hosts, line 2");
  }
}
