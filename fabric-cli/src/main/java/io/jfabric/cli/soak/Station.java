package io.jfabric.cli.soak;

import static io.jfabric.cli.soak.Violation.check;
import static io.jfabric.cli.soak.Violation.expect;
import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.Completion;
import io.jfabric.CompletionFlag;
import io.jfabric.CompletionHandler;
import io.jfabric.CompletionQueue;
import io.jfabric.Counted;
import io.jfabric.Counter;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.EndpointStatistics;
import io.jfabric.ErrorCode;
import io.jfabric.Fabric;
import io.jfabric.Peer;
import io.jfabric.cli.soak.Transmit.Verb;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One endpoint in a domain of its own, and the program that runs on it. One thread drives it. */
final class Station implements AutoCloseable {
  /** What each link may hold of unexpected messages beyond the endpoint's cap. */
  private static final long ALLOWANCE_BYTES = 16 << 10;

  /** A link may also overdraw by what one eager message costs beyond this. */
  private static final long COVERED_COST_BYTES = 8 << 10;

  private static final int MESSAGE_OVERHEAD_BYTES = 320;
  private static final int MAX_EAGER_BYTES = 64 << 10;

  private static final int MAX_NAP_STEPS = 24;
  private static final int MAX_LINES = 6;
  private static final Set<ErrorCode> LOSSES =
      Set.of(
          ErrorCode.ECONNRESET,
          ErrorCode.ECONNREFUSED,
          ErrorCode.ECONNABORTED,
          ErrorCode.EHOSTUNREACH,
          ErrorCode.ETIMEDOUT,
          ErrorCode.ECANCELED);

  final int index;
  final Setup setup;
  final Slabs slabs;
  final Tally tally = new Tally();
  final Endpoint endpoint;
  final Counter gate;
  final RegionModel model;
  final Planner planner;
  final Sender sender;
  final Receiver receiver;

  /** Whether a fault has killed it. */
  boolean dead;

  private final Dice dice;
  private final CompletionQueue queue;
  private final AddressVector addresses;
  private final ArrayDeque<Runnable> closers = new ArrayDeque<>();
  private final Count remoteAccesses = new Count("peers' accesses");
  private final List<Peer> peers = new ArrayList<>();
  private final Map<Address, Station> stationsByAddress = new HashMap<>();
  private final Completion entry = Completion.create();
  private final CompletionHandler handler = this::onEntry;
  private List<Station> stations = List.of();
  private @Nullable Round round;
  private int awaitedNotices;
  private long allowancesBytes;
  private int idleSteps;
  private int napSteps;
  private boolean settled;

  Station(int index, Setup setup, Fabric fabric, Slabs slabs, Dice dice) {
    this.index = index;
    this.setup = setup;
    this.slabs = slabs;
    this.dice = dice;
    planner = new Planner(this, dice.fork(), fabric.info());
    sender = new Sender(this, dice.fork());
    receiver = new Receiver(this, dice.fork());
    closers.push(fabric::close);
    Domain domain = fabric.openDomain();
    closers.push(domain::close);
    slabs.join(domain);
    closers.push(slabs::leave);
    model = new RegionModel(this, domain, dice);
    closers.push(model.region::close);
    addresses = domain.openAddressVector();
    closers.push(addresses::close);
    queue = domain.openCompletionQueue(setup.queueSize);
    closers.push(queue::close);
    gate = domain.openCounter();
    closers.push(gate::close);
    Endpoint.Builder builder =
        domain
            .endpoint()
            .addressVector(addresses)
            .completionQueue(queue)
            .completionLevel(setup.level)
            .minMultiReceiveBytes(setup.minMultiReceiveBytes);
    if (setup.selective) {
      builder.selectiveTransmit();
    }
    if (setup.counted) {
      bind(builder, sender.sends.open(domain), Counted.SEND);
      bind(builder, sender.accesses.open(domain), Counted.READ, Counted.WRITE);
      bind(builder, receiver.receives.open(domain), Counted.RECEIVE);
      bind(builder, remoteAccesses.open(domain), Counted.REMOTE_READ, Counted.REMOTE_WRITE);
    }
    endpoint = builder.open();
    closers.push(endpoint::close);
  }

  private void bind(Endpoint.Builder builder, Counter counter, Counted... kinds) {
    builder.counter(counter, kinds);
    closers.push(counter::close);
  }

  void meet(List<Station> all) {
    stations = all;
    for (Station other : all) {
      peers.add(addresses.insert(other.endpoint.address()));
      stationsByAddress.put(other.endpoint.address(), other);
    }
  }

  Peer peerOf(Station other) {
    return peers.get(other.index);
  }

  void plan(Round next) {
    round = next;
    settled = false;
    idleSteps = 0;
    receiver.reset();
    sender.begin(planner.plan(next, stations, sender.sends.successes()));
  }

  /** Learns what the others have planned for this station. */
  void begin() {
    List<Transmit> messages = new ArrayList<>();
    allowancesBytes = 0;
    for (Station other : stations) {
      allowancesBytes += allowanceBytes(other.planner.plannedFor(this));
      for (Transmit transmit : other.planner.plannedFor(this)) {
        if (transmit.verb == Verb.SEND) {
          messages.add(transmit);
        } else if (!transmit.denied) {
          remoteAccesses.add(true);
          awaitedNotices += transmit.hasData ? 1 : 0;
        }
      }
    }
    messages.sort(Comparator.comparingInt(message -> message.index));
    receiver.begin(requireNonNull(round), messages);
  }

  private long allowanceBytes(List<Transmit> transmits) {
    long costBytes = 0;
    for (Transmit send : transmits) {
      if (send.verb == Verb.SEND && send.bytes <= Math.min(setup.eagerBytes, MAX_EAGER_BYTES)) {
        long roundedBytes = 2L * Integer.highestOneBit(Math.max(1, send.bytes - 1));
        costBytes = Math.max(costBytes, MESSAGE_OVERHEAD_BYTES + roundedBytes);
      }
    }
    return transmits.isEmpty() ? 0 : ALLOWANCE_BYTES + Math.max(0, costBytes - COVERED_COST_BYTES);
  }

  /** Posts and polls once. Returns whether any operation began or ended. */
  boolean step() {
    Round now = requireNonNull(round);
    if (dead) {
      settle(now);
      return false;
    }
    if (napSteps > 0) {
      napSteps--;
      return false;
    }
    int done = settled ? 0 : receiver.post(now, idleSteps) + sender.post(now);
    done += dice.oneIn(8) ? readOneByOne() : queue.poll(handler);
    if (done > 0) {
      idleSteps = 0;
      napSteps = dice.oneIn(now.napOdds) ? dice.below(MAX_NAP_STEPS) : 0;
      return true;
    }
    if (idleSteps++ % 8 == 0 && !settled) {
      checkUnexpectedMemory();
    }
    if (!settled
        && receiver.isDone(now)
        && sender.isDone()
        && (now.abandoned || (awaitedNotices == 0 && remoteAccesses.isReached()))) {
      settle(now);
    }
    return false;
  }

  private void settle(Round now) {
    if (!settled) {
      settled = true;
      now.settled.incrementAndGet();
    }
  }

  private int readOneByOne() {
    int count = 0;
    while (count < setup.queueSize && handle(queue.read(entry))) {
      count++;
    }
    return count;
  }

  /** Sleeps in the provider until an entry comes, or for a moment. */
  void await() throws InterruptedException {
    handle(queue.await(entry, Duration.ofMillis(1)));
  }

  private boolean handle(CompletionQueue.Result result) {
    switch (result) {
      case COMPLETED -> onEntry(entry);
      case ERROR_AVAILABLE -> onEntry(requireNonNull(queue.readError(entry)));
      case EMPTY -> {}
    }
    return result != CompletionQueue.Result.EMPTY;
  }

  private void onEntry(Completion completion) {
    Round now = requireNonNull(round);
    switch (completion.context()) {
      case Transmit transmit -> sender.onEntry(transmit, completion, now);
      case Receive receive -> receiver.onEntry(receive, completion, now);
      case null, default -> onNotice(completion, now);
    }
  }

  private void onNotice(Completion notice, Round now) {
    if (notice.failed() || !notice.has(CompletionFlag.REMOTE_WRITE)) {
      throw new Violation(this + ": an entry belongs to no operation: " + notice);
    }
    Transmit write = senderOf(this, notice).transmitNamedBy(notice.data(), this);
    check(write.verb != Verb.SEND && !write.noticed, write, "its target got an entry too many");
    expect(write, "the length at its target", notice.length(), write.bytes);
    write.noticed = true;
    awaitedNotices--;
    if (!now.dooms(write.from.index, index)) {
      model.checkLanded(write, "when its target got the entry");
    }
  }

  /** The station that an entry came from. */
  Station senderOf(Object operation, Completion completion) {
    Station other = stationsByAddress.get(completion.peerAddress());
    if (other == null || (setup.namesSource && !peerOf(other).equals(completion.peer()))) {
      throw new Violation(operation + ": its entry names the wrong peer: " + completion);
    }
    return other;
  }

  /** This station's transmit to a target that has this remote data. */
  Transmit transmitNamedBy(long data, Station target) {
    int number = (int) (data & Transmit.INDEX_MASK);
    Transmit transmit = number < planner.planned.size() ? planner.planned.get(number) : null;
    if (transmit == null || !transmit.hasData || transmit.data != data || transmit.to != target) {
      throw new Violation(target + ": " + this + " sent it nothing with the remote data " + data);
    }
    return transmit;
  }

  /**
   * Lets a failure pass only if a fault explains it, and it names the peer.
   *
   * @param lost the other side, if the link to it is one that the round's fault may break
   */
  void excuse(Object operation, Completion failure, @Nullable Station lost) {
    if (lost == null || !LOSSES.contains(failure.error())) {
      throw new Violation(
          operation + ": it failed with " + failure.error() + ": " + failure.errorMessage());
    }
    check(
        lost.endpoint.address().equals(failure.peerAddress()),
        operation,
        "its failure does not name the peer");
    tally.add(Tally.Item.FAILED_BY_FAULTS, 1);
  }

  private void checkUnexpectedMemory() {
    long bytes = endpoint.statistics().unexpectedBytes();
    // A link that a fault ends and a later post makes again has a second allowance.
    if (bytes > setup.unexpectedBytes + allowancesBytes && requireNonNull(round).victim < 0) {
      throw new Violation(this + ": unexpected messages take " + bytes + " bytes, past the cap");
    }
  }

  /** Judges the round, once every station has finished its sender's part. */
  void judge(boolean completedSendsArrive) {
    Round now = requireNonNull(round);
    MatchModel.judge(this, stations, now, completedSendsArrive);
    slabs.checkAndReset(this);
    if (now.accessOdds != 0) {
      model.checkContents(stations);
      judgeAccesses(now);
    }
    sender.sends.check(this);
    sender.accesses.check(this);
    receiver.receives.check(this);
    EndpointStatistics statistics = endpoint.statistics();
    expect(this, "the number of pending receives", statistics.pendingReceives(), 0);
    if (now.victim < 0) {
      remoteAccesses.check(this);
      expect(this, "the number of messages left over", statistics.unexpectedMessages(), 0);
      expect(this, "the memory of messages left over", statistics.unexpectedBytes(), 0);
    }
  }

  private void judgeAccesses(Round now) {
    LongStream.Builder tickets = LongStream.builder();
    int unknownTickets = 0;
    for (Station other : stations) {
      for (Transmit access : other.planner.plannedFor(this)) {
        if (access.verb == Verb.TICKET && access.ended && access.error == null) {
          tickets.add(RegionModel.element(requireNonNull(access.fetched), 0, Long.BYTES));
        } else if (access.verb == Verb.TICKET) {
          unknownTickets++;
        } else if (access.verb != Verb.SEND && access.hasData && !now.dooms(other.index, index)) {
          check(access.noticed, access, "its target got no entry");
        }
      }
    }
    model.checkTickets(tickets.build().toArray(), unknownTickets);
  }

  /** Empty if the station waits for nothing. */
  String describeStall() {
    if (settled || dead) {
      return "";
    }
    return Stream.of(
            sender.describePending(),
            receiver.describePending(),
            Stream.of(this + " lacks " + awaitedNotices + " entries for peers' writes")
                .filter(_ -> awaitedNotices > 0),
            Stream.of(this + " has not counted all of its peers' accesses")
                .filter(_ -> !remoteAccesses.isReached()),
            endpoint.describePending().lines())
        .flatMap(lines -> lines.limit(MAX_LINES))
        .collect(Collectors.joining("\n  ", "\n  ", ""));
  }

  @Override
  public void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
  }

  @Override
  public String toString() {
    return "endpoint " + index;
  }
}
