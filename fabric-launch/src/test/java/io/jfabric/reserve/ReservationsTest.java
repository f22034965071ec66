package io.jfabric.reserve;

import static io.jfabric.reserve.Reservations.Granularity.CARD;
import static io.jfabric.reserve.Reservations.Granularity.THREAD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReservationsTest {
  @TempDir Path folder;
  private Reservations reservations;

  @BeforeEach
  void open() {
    reservations = Reservations.in(folder.resolve("held"));
  }

  @Test
  void tryReserveTakesAllOrNothing() {
    reservations.tryReserve("a", sets("1:2-3"));
    fails(ErrorCode.EBUSY, () -> reservations.tryReserve("b", sets("0", "1:3-4")));
    fails(ErrorCode.EBUSY, () -> reservations.tryReserve("b", sets("1")));
    reservations.tryReserve("c", sets("0", "1:4", "2:"));
  }

  @Test
  void partialReservationsReportWhatTheyTook() {
    reservations.tryReserve("a", sets("0:1", "2"));
    assertThat(reservations.reservePartial("b", sets("0:0-3", "1:0-3"), CARD))
        .isEqualTo(sets("0:", "1:0-3"));
    fails(ErrorCode.EBUSY, () -> reservations.reservePartial("c", sets("0:0-3", "2:5"), CARD));
    List<BusySet> taken = reservations.reservePartial("c", sets("0:0-3", "1", "2:5"), THREAD);
    assertThat(taken).isEqualTo(sets("0:0,2-3", "1:4-8191", "2:"));
    fails(ErrorCode.EBUSY, () -> reservations.reservePartial("d", sets("0:0-3", "1"), THREAD));
    reservations.release("c", taken);
    assertThat(reservations.holdings()).extracting(Holding::tag).containsExactly("a", "a", "b");
  }

  @Test
  void onlyWhatATagHoldsIsReleased() {
    reservations.tryReserve("a", sets("0:0-3", "1"));
    fails(ErrorCode.EPERM, () -> reservations.release("b", sets("0:0")));
    fails(ErrorCode.EPERM, () -> reservations.release("a", sets("1", "0:3-4")));
    reservations.release("a", sets("0:1", "1"));
    assertThat(reservations.holdings()).extracting(Holding::busySet).isEqualTo(sets("0:0,2-3"));
  }

  @Test
  void aTagReleasesAsOftenAsItReservedUpToTheLimit() {
    for (int i = 0; i < Reservations.MAX_DEPTH; i++) {
      reservations.tryReserve("a", sets("0:7"));
    }
    fails(ErrorCode.EAGAIN, () -> reservations.tryReserve("a", sets("1", "0")));
    for (int i = 1; i < Reservations.MAX_DEPTH; i++) {
      reservations.release("a", sets("0:7"));
    }
    fails(ErrorCode.EBUSY, () -> reservations.tryReserve("b", sets("0:7")));
    reservations.release("a", sets("0:7"));
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void badCardsAndTagsAreInvalid() {
    fails(ErrorCode.EINVAL, () -> BusySet.full(32));
    fails(ErrorCode.EINVAL, () -> BusySet.empty(-1));
    fails(ErrorCode.EINVAL, () -> BusySet.parse("0:5-2"));
    fails(ErrorCode.EINVAL, () -> reservations.tryReserve("a", sets("3:1", "3:2")));
    fails(ErrorCode.EINVAL, () -> reservations.tryReserve("x".repeat(129), sets("3")));
    String tag = "é \n+".repeat(32);
    reservations.tryReserve(tag, sets("31"));
    assertThat(reservations.holdings().getFirst().tag()).isEqualTo(tag);
  }

  @Test
  void anInterruptEndsAWaitAndDropsNothing() {
    Thread.currentThread().interrupt();
    reservations.tryReserve("a", sets("0"));
    assertThatThrownBy(() -> reservations.reserve("b", sets("1", "0")))
        .isInstanceOf(InterruptedException.class);
    assertThat(reservations.holdings()).extracting(Holding::tag).containsExactly("a");
  }

  @Test
  void threadsAndProcessesExcludeEachOtherWhateverTheirOrder() throws Exception {
    Files.writeString(folder.resolve("count"), "0");
    List<Process> others = new ArrayList<>();
    for (String order : List.of("0 1", "1 0")) {
      others.add(
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-cp",
                  System.getProperty("java.class.path"),
                  Contender.class.getName(),
                  folder.toString(),
                  order)
              .redirectErrorStream(true)
              .start());
    }
    try (var threads = Executors.newFixedThreadPool(2)) {
      Future<?> first = threads.submit(() -> Contender.count(folder, "0 1"));
      Future<?> second = threads.submit(() -> Contender.count(folder, "1 0"));
      first.get();
      second.get();
      for (Process other : others) {
        assertThat(other.getInputStream()).isEmpty();
        assertThat(other.waitFor()).isZero();
      }
    } finally {
      others.forEach(Process::destroyForcibly);
    }
    assertThat(folder.resolve("count")).hasContent(Integer.toString(4 * Contender.ROUNDS));
    assertThat(folder.resolve("held")).doesNotExist();
  }

  static final class Contender {
    static final int ROUNDS = 100;

    private Contender() {}

    public static void main(String[] args) throws Exception {
      count(Path.of(args[0]), args[1]);
    }

    static int count(Path folder, String order) throws Exception {
      Reservations reservations = Reservations.in(folder.resolve("held"));
      String tag = ProcessHandle.current().pid() + " " + order;
      Path count = folder.resolve("count");
      for (int round = 0; round < ROUNDS; round++) {
        reservations.reserve(tag, sets(order.split(" ")));
        Files.writeString(count, Integer.toString(Integer.parseInt(Files.readString(count)) + 1));
        reservations.release(tag, sets(order.split(" ")));
      }
      return ROUNDS;
    }
  }

  private void fails(ErrorCode code, Runnable call) {
    String before = reservations.holdings().toString();
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(FabricException.class, e -> assertThat(e.code()).isEqualTo(code));
    assertThat(reservations.holdings()).hasToString(before);
  }

  private static List<BusySet> sets(String... texts) {
    return Stream.of(texts).map(BusySet::parse).toList();
  }
}
