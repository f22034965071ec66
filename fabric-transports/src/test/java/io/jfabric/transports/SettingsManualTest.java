package io.jfabric.transports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the manual's table in step with {@link Setting#all()}. */
class SettingsManualTest {
  record Row(String property, String variable, String defaultText, String range) {}

  private static List<Row> rows() throws IOException {
    return Files.readAllLines(Path.of("..", "docs", "settings.md")).stream()
        .filter(line -> line.startsWith("| `fabric."))
        .map(line -> line.replace("`", "").split("\\s*\\|\\s*", -1))
        .map(cells -> new Row(cells[1], cells[2], cells[3], cells[4]))
        .toList();
  }

  @Test
  void tableListsEverySettingInOrder() throws IOException {
    assertThat(rows().stream().map(Row::property))
        .containsExactlyElementsOf(Setting.all().stream().map(Setting::property).toList());
  }

  @ParameterizedTest
  @MethodSource("rows")
  void rowGivesTheVariableTheDefaultAndTheRange(Row row) {
    Setting<?> setting =
        Setting.all().stream()
            .filter(s -> s.property().equals(row.property))
            .findAny()
            .orElseThrow();
    assertThat(row.variable).isEqualTo(setting.environmentVariable());
    assertThat(setting.parse(row.defaultText)).isEqualTo(setting.defaultValue());
    assertThat(!row.range.isEmpty() || !(setting.defaultValue() instanceof Long)).isTrue();
    if (!row.range.isEmpty()) {
      String[] ends = row.range.split(" to ", 2);
      for (String outside :
          List.of(beside(setting.parse(ends[0]), -1), beside(setting.parse(ends[1]), 1))) {
        assertThatThrownBy(() -> setting.parse(outside))
            .isInstanceOf(IllegalArgumentException.class)
            .hasMessageContaining(row.variable);
      }
    }
  }

  private static String beside(Object end, int step) {
    return end instanceof Duration time
        ? (time.toMillis() + step) + "ms"
        : Long.toString((Long) end + step);
  }
}
