package io.jfabric.mpi.call;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.jfabric.Job;
import io.jfabric.mpi.collective.Blocks;
import io.jfabric.mpi.collective.Butterfly;
import io.jfabric.mpi.collective.ContextAgreement;
import io.jfabric.mpi.collective.Exchanges;
import io.jfabric.mpi.collective.Team;
import io.jfabric.mpi.comm.Annotations;
import io.jfabric.mpi.comm.Collective;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.ErrorPolicy;
import io.jfabric.mpi.comm.Groups;
import io.jfabric.mpi.comm.Topology;
import io.jfabric.mpi.data.BuiltinCombiner;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Operator;
import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.engine.Channel;
import io.jfabric.mpi.engine.RankMap;
import io.jfabric.mpi.engine.Traffic;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes communicators from communicators. A rank that is in none gets null. */
public final class Derivations {
  private Derivations() {}

  /** Builds a duplication, which hands over the duplicate as it ends. */
  public static Collective dup(
      Communicator parent, String call, Map<String, String> info, Consumer<Communicator> taker) {
    Annotations annotations = parent.annotations().copy();
    ErrorPolicy errhandler = parent.errhandler();
    Collective c = parent.collective(call);
    ContextAgreement.add(
        c.among(parent.everybody),
        parent.engine,
        seedOf(parent),
        context -> {
          Channel channel =
              new Channel(parent.engine, context, parent.channel.local(), parent.channel.remote());
          Communicator copy = new Communicator(parent.owner, parent.engine, channel, errhandler);
          copy.inherit(annotations, parent.topology());
          copy.addInfo(info);
          taker.accept(copy);
        });
    return c;
  }

  public static Communicator dup(Communicator parent, String call, Map<String, String> info) {
    AtomicReference<@Nullable Communicator> made = new AtomicReference<>();
    dup(parent, call, info, made::set).run();
    return tracked(requireNonNull(made.get()), call);
  }

  /** Called by all of the parent, each with its own new group or one that it is not in. */
  public static @Nullable Communicator create(Communicator parent, String call, RankMap members) {
    boolean member = members.rankOf(parent.engine.ownProcess()) >= 0;
    AtomicInteger context = new AtomicInteger();
    Collective c = parent.collective(call);
    ContextAgreement.add(
        c.among(parent.everybody), parent.engine, seedOf(parent), member ? context::set : null);
    c.run();
    return member ? child(parent, call, context.get(), members, members) : null;
  }

  /** {@link #create} for a group that the program gives, which must be part of the parent's. */
  public static @Nullable Communicator createSubgroup(
      Communicator parent, Supplier<@Nullable RankMap> group) {
    String call = "MPI_Comm_create";
    try (var _ = parent.engine.begin(call)) {
      return create(
          parent, call, AllOrNone.call(parent, call, () -> subgroup(parent, group.get())));
    }
  }

  /** Checks that a group is part of a communicator's. */
  public static RankMap subgroup(Communicator parent, @Nullable RankMap group) {
    return Groups.within(group, parent.channel.local(), parent);
  }

  /** A split in which every number is a colour, so that no rank is left out. */
  public static Communicator splitByAnyColour(Communicator parent, int colour, int key) {
    try (var _ = parent.engine.begin("MPI_Comm_split")) {
      return requireNonNull(split(parent, "MPI_Comm_split", colour, key, true));
    }
  }

  /** Called by the members alone. */
  public static @Nullable Communicator createGroup(Communicator parent, RankMap members, int tag) {
    String call = "MPI_Comm_create_group";
    parent.checkTag(tag);
    Team team = new Team(members, members.rankOf(parent.engine.ownProcess()));
    if (team.me() < 0) {
      return null;
    }
    return child(
        parent,
        call,
        agreeApart(parent, call, team, parent.channel, Traffic.SUBGROUP, tag),
        members,
        members);
  }

  public static @Nullable Communicator split(Communicator parent, int colour, int key) {
    String call = "MPI_Comm_split";
    try (var _ = parent.engine.begin(call)) {
      AllOrNone.check(
          parent,
          call,
          () -> {
            if (colour < 0 && colour != Constants.UNDEFINED) {
              throw parent.fail(
                  ErrorClass.ERR_ARG,
                  "the colour is " + colour + " but must be 0 or more, or UNDEFINED");
            }
          });
      return split(parent, call, colour, key, colour != Constants.UNDEFINED);
    }
  }

  private static @Nullable Communicator split(
      Communicator parent, String call, int colour, int key, boolean joins) {

    RankMap members = Splits.groupOf(parent, call, colour, key);
    return create(parent, call, joins ? members : RankMap.EMPTY);
  }

  public static @Nullable Communicator splitType(Communicator parent, int splitType, int key) {
    String call = "MPI_Comm_split_type";
    try (var _ = parent.engine.begin(call)) {
      AllOrNone.check(
          parent,
          call,
          () -> {
            if (splitType != Constants.TYPE_SHARED && splitType != Constants.UNDEFINED) {
              throw parent.fail(
                  ErrorClass.ERR_ARG,
                  "the split type is " + splitType + " but must be TYPE_SHARED or UNDEFINED");
            }
          });
      int host = hostOf(parent, call);
      boolean joins = splitType != Constants.UNDEFINED;
      return split(parent, call, joins ? host : Constants.UNDEFINED, key, joins);
    }
  }

  /** A number that the ranks on this one's host share. */
  private static int hostOf(Communicator parent, String call) {
    Job job = parent.engine.job();
    if (!parent.spansJobs()) {
      return job.localRanks().getFirst();
    }
    long own = UUID.nameUUIDFromBytes(job.hostName().getBytes(UTF_8)).getLeastSignificantBits();
    return Arrays.stream(share(parent, call, own)).boxed().toList().indexOf(own);
  }

  /** Makes the communicator of a topology, from the first so many ranks in their order. */
  public static @Nullable Communicator withTopology(
      Communicator parent,
      String call,
      Supplier<Integer> checkedSize,
      IntFunction<Topology> ofRank) {
    try (var _ = parent.engine.begin(call)) {
      int size = AllOrNone.call(parent, call, checkedSize);
      RankMap members = parent.channel.local().slice(0, size);
      Communicator made = create(parent, call, members);
      if (made != null) {
        made.setTopology(ofRank.apply(made.rank()));
      }
      return made;
    }
  }

  public static Communicator merge(Communicator inter, boolean high) {
    String call = "MPI_Intercomm_merge";
    try (var _ = inter.engine.begin(call)) {
      RankMap members = inter.everybody.ranks();
      // The first rank of one group and the last of the other speak for theirs.
      int me = inter.everybody.me();
      if (sum(inter, call, high && (me == 0 || me == members.size() - 1) ? 1 : 0)[0] == 1) {
        RankMap own = inter.channel.local();
        members =
            high ? inter.channel.remote().followedBy(own) : own.followedBy(inter.channel.remote());
      }
      return requireNonNull(create(inter, call, members));
    }
  }

  /** An allgather over all ranks of a communicator, those of both groups if it has two. */
  public static long[] share(Communicator on, String call, long... own) {
    return share(on, on.everybody, call, own);
  }

  /** The same within teams, of which each rank of the communicator is in one. */
  public static long[] share(Communicator on, Team team, String call, long... own) {
    long[] all = new long[own.length * team.size()];
    System.arraycopy(own, 0, all, own.length * team.me(), own.length);
    Collective c = on.collective(call);
    Blocks blocks = c.outputs(all, team.size(), own.length, on.layout(DatatypeState.LONG), true);
    Exchanges.allGather(c.among(team), null, blocks);
    c.run();
    return all;
  }

  /** An allreduce in place, over all ranks of a communicator. */
  public static long[] sum(Communicator on, String call, long... own) {
    Collective c = on.collective(call);
    Payload data = c.output(own, 0, own.length, on.layout(DatatypeState.LONG), true);
    c.combineWith(new BuiltinCombiner().set(Operator.SUM, Element.LONG));
    Butterfly.allReduce(c.among(on.everybody), data, data);
    c.run();
    return own;
  }

  static int agreeApart(
      Communicator parent, String call, Team team, Channel over, Traffic traffic, int tag) {
    AtomicInteger context = new AtomicInteger();
    Collective c = parent.collective(call);
    ContextAgreement.add(
        c.among(team),
        parent.engine,
        Objects.hash(over.context(), traffic.ordinal(), tag),
        context::set);
    c.runApart(over, traffic, tag);
    return context.get();
  }

  private static int seedOf(Communicator parent) {
    return 65_537 * parent.channel.context() + parent.channel.collectivesStarted();
  }

  static Communicator child(
      Communicator parent, String call, int context, RankMap local, RankMap remote) {
    Channel channel = new Channel(parent.engine, context, local, remote);
    return tracked(
        new Communicator(parent.owner, parent.engine, channel, parent.errhandler()), call);
  }

  static Communicator tracked(Communicator made, String call) {
    made.owner.opened(made, "a communicator of " + call + " that was never freed");
    return made;
  }
}
