package io.jfabric.mpi.dynamic;

import io.jfabric.mpi.call.AllOrNone;
import io.jfabric.mpi.call.Bridges;
import io.jfabric.mpi.call.Bridges.Meeting;
import io.jfabric.mpi.call.Bridges.Route;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.ErrorScope;
import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.engine.Contact;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Failure;
import io.jfabric.mpi.engine.OtherJobs;
import io.jfabric.mpi.engine.Traffic;
import io.jfabric.mpi.engine.Transfer;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's ports, and its side of connecting to others'. A client sends "PORT TAG CONTACT". The
 * owner answers under that tag once it accepts or the port is closed, and the two then {@link
 * Bridges#meet}. Thread-safe.
 */
public final class Ports {
  private static final String ACCEPTED = "y";
  private static final String REFUSED = "n";

  private record Client(int process, int tag) {}

  private final Engine engine;
  private final OtherJobs others;
  private final Map<Integer, Queue<Client>> waitingByPort = new ConcurrentHashMap<>();
  private final AtomicInteger opened = new AtomicInteger();
  private final AtomicInteger attempts = new AtomicInteger();

  Ports(Engine engine) {
    this.engine = engine;
    others = engine.otherJobs();
    others.onRequest(this::take);
  }

  /** {@code MPI_Open_port}. */
  public String open() {
    int number = opened.incrementAndGet();
    waitingByPort.put(number, new ConcurrentLinkedQueue<>());
    return new PortName(number, others.contactOf(engine.ownProcess())).text();
  }

  /** {@code MPI_Close_port}. Clients that are waiting fail. */
  public void close(@Nullable String name) {
    close(own(Errors.scope(), name));
  }

  void closeAll() {
    waitingByPort.keySet().forEach(this::close);
  }

  /** {@code MPI_Comm_accept}. */
  public Communicator accept(Communicator local, @Nullable String name, int root) {
    String call = "MPI_Comm_accept";
    return join(
        local,
        call,
        root,
        () -> {
          Meeting met = awaitClient(local, call, name, () -> false);
          if (met == null) {
            throw local.fail(ErrorClass.ERR_PORT, "the port was closed during " + call);
          }
          return met;
        });
  }

  /** {@code MPI_Comm_connect}. */
  public Communicator connect(Communicator local, String call, @Nullable String name, int root) {
    return join(local, call, root, () -> request(local, call, name));
  }

  static Communicator join(Communicator local, String call, int root, Supplier<Meeting> rootsPart) {
    try (var _ = local.engine.begin(call)) {
      AllOrNone.check(local, call, () -> local.checkRank(root, local.size(), ErrorClass.ERR_ROOT));
      return Bridges.join(local, call, root, null, rootsPart);
    }
  }

  /** Passes over clients that have died. Null once the port is closed or the caller gives up. */
  @Nullable Meeting awaitClient(
      Communicator local, String call, @Nullable String name, BooleanSupplier givesUp) {
    int number = own(local, name);
    var met = new AtomicReference<@Nullable Meeting>();
    while (met.get() == null) {
      engine.progress().awaitCondition(() -> isReady(number) || givesUp.getAsBoolean(), call);
      Queue<Client> waiting = waitingByPort.get(number);
      if (waiting == null || givesUp.getAsBoolean()) {
        return null;
      }
      Client client = waiting.poll();
      if (client != null) {
        answer(client, ACCEPTED);
        var _ = Errors.errorOf(() -> met.set(Bridges.meet(local, call, routeTo(client), null)));
      }
    }
    return met.get();
  }

  private boolean isReady(int number) {
    Queue<Client> waiting = waitingByPort.get(number);
    return waiting == null || !waiting.isEmpty();
  }

  private Meeting request(Communicator local, String call, @Nullable String name) {
    PortName port = parse(local, name);
    int owner;
    try {
      owner = others.admit(port.owner());
    } catch (IllegalArgumentException e) {
      throw local.fail(ErrorClass.ERR_PORT, "cannot connect to " + port + ": " + e.getMessage());
    }
    // The last bit keeps apart two processes that connect to each other at once.
    int count = attempts.getAndIncrement() & (Integer.MAX_VALUE >> 2);
    int tag = 2 + 2 * count + (engine.precedes(engine.ownProcess(), owner) ? 1 : 0);
    Route route = routeTo(new Client(owner, tag));
    byte[] answer = new byte[1];
    Transfer receive = Bridges.start(engine, call, Transfer.Mode.RECEIVE, route, answer);
    String text = port.number() + " " + tag + " " + others.contactOf(engine.ownProcess()).text();
    others.send(owner, 0, text, _ -> {}); // The receive fails with it.
    Failure failure = Bridges.finish(receive);
    if (failure != null || answer[0] != ACCEPTED.charAt(0)) {
      String reason =
          failure == null
              ? "the port is closed; its owner must keep it open until accept returns"
              : failure.message();
      throw local.fail(ErrorClass.ERR_PORT, "cannot connect to " + port + ": " + reason);
    }
    return Bridges.meet(local, call, route, null);
  }

  private void take(String request) {
    String[] words = request.split(" ", 3);
    Client client = new Client(others.admit(Contact.parse(words[2])), Integer.parseInt(words[1]));
    Queue<Client> waiting = waitingByPort.get(Integer.valueOf(words[0]));
    if (waiting == null) {
      answer(client, REFUSED);
    } else {
      waiting.add(client);
    }
  }

  private void close(int number) {
    Queue<Client> waiting = engine.guard().call(() -> waitingByPort.remove(number));
    for (Client client; waiting != null && (client = waiting.poll()) != null; ) {
      answer(client, REFUSED);
    }
    engine.progress().wake();
  }

  private void answer(Client client, String text) {
    others.send(client.process, client.tag, text, _ -> {});
  }

  private Route routeTo(Client other) {
    return new Route(others.channel, Traffic.BRIDGE, other.process, other.tag);
  }

  /** The number of a port that this rank has open. */
  private int own(ErrorScope scope, @Nullable String name) {
    PortName port = parse(scope, name);
    if (!port.owner().equals(others.contactOf(engine.ownProcess()))) {
      throw scope.fail(
          ErrorClass.ERR_PORT,
          port
              + " is not this rank's; only the rank that opened a port can accept on it or close it");
    } else if (!waitingByPort.containsKey(port.number())) {
      throw scope.fail(ErrorClass.ERR_PORT, port + " is closed; open another");
    }
    return port.number();
  }

  private static PortName parse(ErrorScope scope, @Nullable String name) {
    try {
      return PortName.parse(scope.required(name, "the port's name"));
    } catch (IllegalArgumentException e) {
      // The text stays out of the message, since a damaged name may still hold a key.
      throw scope.fail(
          ErrorClass.ERR_PORT,
          "the port's name is wrong: "
              + e.getMessage()
              + "; pass the result of openPort unchanged");
    }
  }
}
