package io.jfabric.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.reserve.BusySet;
import io.jfabric.reserve.Reservations;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;

/** Any text as a busy set, and as the table that all of a host's users share. */
final class ReservationsTarget implements Target {
  private final Scratch scratch = new Scratch();
  private final Reservations reservations = Reservations.in(scratch.folder());

  /** The table with one holding, by which this process counts as alive. */
  private final String table;

  ReservationsTarget() throws IOException {
    reservations.tryReserve("held", List.of(BusySet.full(0)));
    table = Files.readString(scratch.folder().resolve("table"));
  }

  @Override
  public void accept(byte[] input) throws Exception {
    String text = Parsing.text(input);
    Parsing.attempt(() -> BusySet.parse(text))
        .ifPresent(set -> assertThat(BusySet.parse(set.toString())).isEqualTo(set));
    // P stands for this process.
    String fuzzed = table + text.replace("P", table.substring(0, table.indexOf(' ')));
    assertThat(holdingsIn(Parsing.resaved(fuzzed))).isEqualTo(holdingsIn(fuzzed));
  }

  private Optional<String> holdingsIn(String content) throws Exception {
    scratch.write("table", content.getBytes(StandardCharsets.UTF_8));
    Optional<String> holdings = Parsing.attempt(() -> reservations.holdings().toString());
    holdings.ifPresent(all -> assertThat(all).contains("\"held\""));
    return holdings;
  }

  @Override
  public void close() throws IOException {
    scratch.write("table", table.getBytes(StandardCharsets.UTF_8));
    reservations.release("held", List.of(BusySet.full(0)));
    if (Files.exists(scratch.folder())) {
      scratch.close();
    }
  }
}
