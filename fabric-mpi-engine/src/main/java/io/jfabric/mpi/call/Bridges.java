package io.jfabric.mpi.call;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.collective.Team;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.ErrorScope;
import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.comm.MpiError;
import io.jfabric.mpi.engine.Channel;
import io.jfabric.mpi.engine.Contact;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Failure;
import io.jfabric.mpi.engine.RankMap;
import io.jfabric.mpi.engine.Traffic;
import io.jfabric.mpi.engine.Transfer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes an intercommunicator of two groups, whose leaders tell each other their members. Within one
 * job those travel as runs of numbers, and else as a {@link Contact} on each line.
 */
public final class Bridges {
  /** How a leader reaches the other: by a rank in a channel. */
  public record Route(Channel channel, Traffic traffic, int peer, int tag) {}

  /** What a leader has learnt. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Meeting(byte[] members, boolean acrossJobs, int tag) {}

  private Bridges() {}

  /** {@code MPI_Intercomm_create}. */
  public static Communicator intercomm(
      Communicator local,
      int localLeader,
      Supplier<Communicator> bridge,
      int remoteLeader,
      int tag) {
    String call = "MPI_Intercomm_create";
    try (var _ = local.engine.begin(call)) {
      if (local.isInter()) {
        throw local.fail(
            ErrorClass.ERR_COMM, "the local communicator must be an intracommunicator");
      }
      MpiError own =
          Errors.errorOf(() -> local.checkRank(localLeader, local.size(), ErrorClass.ERR_RANK));
      MpiError inGroup = AllOrNone.firstError(local, call, own);
      return join(
          local,
          call,
          localLeader,
          inGroup,
          () -> {
            Communicator peers = bridge.get();
            peers.checkRank(remoteLeader, peers.remote.size(), ErrorClass.ERR_RANK);
            peers.checkTag(tag);
            Route route = new Route(peers.channel, Traffic.SUBGROUP, remoteLeader, tag);
            return meet(local, call, route, inGroup);
          });
    }
  }

  /**
   * Runs the leader's part, which ends with {@link #meet}, and has all of the group join the other.
   *
   * @param inGroup an error that all of the group know of already
   */
  public static Communicator join(
      Communicator local,
      String call,
      int leader,
      @Nullable MpiError inGroup,
      Supplier<Meeting> leadersPart) {
    var met = new AtomicReference<>(new Meeting(new byte[0], false, 0));
    AllOrNone.raise(
        local,
        call,
        local.rank() != leader ? inGroup : Errors.errorOf(() -> met.set(leadersPart.get())));
    Meeting meeting = spread(local, call, leader, requireNonNull(met.get()));
    RankMap remote = decode(local, meeting);
    boolean inBoth = remote.rankOf(local.engine.ownProcess()) >= 0;
    if (Derivations.sum(local, call, inBoth ? 1 : 0)[0] > 0) {
      throw local.fail(
          ErrorClass.ERR_COMM,
          "the two groups of an intercommunicator must have no member in common");
    }
    Team both = Communicator.union(local.engine, local.local, remote);
    int members = meeting.acrossJobs ? both.size() : both.ranks().hashCode();
    int tag = (31 * members + meeting.tag) & Integer.MAX_VALUE;
    int context =
        Derivations.agreeApart(local, call, both, local.engine.world(), Traffic.BRIDGE, tag);
    return Derivations.child(local, call, context, local.channel.local(), remote);
  }

  /** Swaps the groups with the other leader. Throws, past the handler, if either has an error. */
  public static Meeting meet(
      Communicator local, String call, Route route, @Nullable MpiError inGroup) {
    RankMap group = local.channel.local();
    Engine engine = local.engine;
    boolean seesForeign =
        group.hasForeign()
            || RankMap.range(route.channel.remote().process(route.peer), 1).hasForeign();
    int ownError = inGroup == null ? ErrorClass.SUCCESS : inGroup.getErrorClass();
    int[] theirs = swap(engine, call, route, ownError, seesForeign ? 1 : 0);
    if (inGroup != null) {
      throw Errors.thrown(inGroup);
    }
    if (theirs[0] != ErrorClass.SUCCESS) {
      throw local.fail(theirs[0], "a rank of the other group gave " + call + " a wrong argument");
    }
    boolean acrossJobs = seesForeign || theirs[1] != 0;
    byte[] own = acrossJobs ? contactsOf(engine, group) : bytesOf(group.encode());
    int length = swap(engine, call, route, own.length)[0];
    return new Meeting(swap(engine, call, route, own, length), acrossJobs, route.tag);
  }

  private static Meeting spread(Communicator local, String call, int leader, Meeting known) {
    int[] heading = {known.members.length, known.acrossJobs ? 1 : 0, known.tag};
    RootedCalls.bcast(local.collective(call), heading, heading.length, DatatypeState.INT, leader)
        .run();
    byte[] members = Arrays.copyOf(known.members, heading[0]);
    RootedCalls.bcast(local.collective(call), members, members.length, DatatypeState.PACKED, leader)
        .run();
    return new Meeting(members, heading[1] != 0, heading[2]);
  }

  private static byte[] contactsOf(Engine engine, RankMap group) {
    return group
        .processes()
        .mapToObj(process -> engine.otherJobs().contactOf(process).text())
        .collect(Collectors.joining("\n"))
        .getBytes(UTF_8);
  }

  private static RankMap decode(Communicator local, Meeting meeting) {
    if (!meeting.acrossJobs) {
      return RankMap.decode(intsOf(meeting.members));
    }
    return RankMap.of(
        new String(meeting.members, UTF_8)
            .lines()
            .map(Contact::parse)
            .mapToInt(local.engine.otherJobs()::admit)
            .toArray());
  }

  private static int[] swap(Engine engine, String call, Route route, int... own) {
    return intsOf(swap(engine, call, route, bytesOf(own), own.length * Integer.BYTES));
  }

  /** The send is synchronous, so that the loss of the other leader is this call's error alone. */
  private static byte[] swap(Engine engine, String call, Route route, byte[] own, int length) {
    byte[] theirs = new byte[length];
    Transfer receive = start(engine, call, Transfer.Mode.RECEIVE, route, theirs);
    Failure unsent = finish(start(engine, call, Transfer.Mode.SYNCHRONOUS_SEND, route, own));
    if (unsent != null) {
      receive.cancel();
    }
    Failure unreceived = finish(receive);
    Failure failure = unsent != null ? unsent : unreceived;
    if (failure != null) {
      throw Errors.thrown(ErrorScope.errorOf(call, failure));
    }
    return theirs;
  }

  /** Starts a transfer between the leaders. */
  public static Transfer start(
      Engine engine, String call, Transfer.Mode mode, Route route, byte[] bytes) {
    return engine
        .transfer(bytes)
        .start(call, mode, route.channel, route.traffic, route.peer, route.tag);
  }

  /** Waits for a transfer, recycles it, and gives its failure. */
  public static @Nullable Failure finish(Transfer transfer) {
    transfer.await();
    Failure failure = transfer.failure();
    transfer.recycle();
    return failure;
  }

  private static byte[] bytesOf(int[] ints) {
    ByteBuffer bytes = ByteBuffer.allocate(ints.length * Integer.BYTES);
    bytes.asIntBuffer().put(ints);
    return bytes.array();
  }

  private static int[] intsOf(byte[] bytes) {
    int[] ints = new int[bytes.length / Integer.BYTES];
    ByteBuffer.wrap(bytes).asIntBuffer().get(ints);
    return ints;
  }
}
