package io.jfabric.transports;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Hints;
import io.jfabric.core.provider.TransportProvider;
import io.jfabric.core.spi.Link;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The stations of one test, which it polls from one thread and closes at the end. */
public final class Stations implements AfterEachCallback {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final TransportProvider provider;
  private final List<Station> opened = new ArrayList<>();

  /** Two stations and the ends of their link. */
  public record Pair(Station alice, Station bob, Contact toBob, Contact toAlice) {}

  public Stations(TransportProvider provider) {
    this.provider = provider;
  }

  public Station open() {
    return open(Hints.builder());
  }

  public Station open(Hints.Builder hints) {
    return open(hints, true);
  }

  public Station open(Hints.Builder hints, boolean listens) {
    Station station = new Station(provider.openDevice(hints.build()), listens);
    opened.add(station);
    return station;
  }

  public Pair pair() {
    return connect(open(), open());
  }

  /** Links two stations, and sends one frame from the first. */
  public Pair connect(Station alice, Station bob) {
    int earlier = bob.accepted.size();
    Contact toBob = alice.connect(bob.address());
    send(toBob, 0);
    until(() -> bob.accepted.size() > earlier && !bob.accepted.getLast().received.isEmpty());
    return new Pair(alice, bob, toBob, bob.accepted.getLast());
  }

  /** Sends one urgent frame, polling until there is room. */
  public void send(Contact contact, int bytes) {
    until(
        () -> {
          assertThat(contact.downReason).isNull();
          return contact.send(bytes, true) != Link.Outcome.REFUSED;
        });
  }

  /** Polls every station until the condition holds. */
  public void until(BooleanSupplier condition) {
    until(condition, opened.toArray(Station[]::new));
  }

  /** Polls only these stations until the condition holds. */
  public void until(BooleanSupplier condition, Station... polled) {
    long startNanos = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (Arrays.stream(polled).mapToInt(Station::poll).sum() == 0) {
        assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isLessThan(PATIENCE);
        LockSupport.parkNanos(50_000);
      }
    }
  }

  /** Polls every station for a while, for what must not happen. */
  public void pollFor(Duration time) {
    long startNanos = System.nanoTime();
    until(() -> System.nanoTime() - startNanos > time.toNanos());
  }

  public void closeAll() {
    opened.forEach(Station::close);
    opened.clear();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    closeAll();
  }

  /** A loopback port that was free just now, below those that the kernel hands out. */
  public static long freePort() {
    while (true) {
      int port = ThreadLocalRandom.current().nextInt(20_000, 30_000);
      try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return probe.getLocalPort();
      } catch (BindException taken) {
        // Try another.
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
