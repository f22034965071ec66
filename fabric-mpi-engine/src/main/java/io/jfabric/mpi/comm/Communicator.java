package io.jfabric.mpi.comm;

import io.jfabric.mpi.collective.Team;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.engine.Channel;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.RankMap;
import io.jfabric.mpi.engine.Transfer;
import org.jspecify.annotations.Nullable;

/** One rank's side of a communicator. */
public final class Communicator extends ErrorScope {
  public final Channel channel;

  /** This rank's group. */
  public final Team local;

  /** The group that ranks in calls refer to: the local one, unless this is an intercommunicator. */
  public final Team remote;

  /** Both groups, in an order that they agree on. */
  public final Team everybody;

  private Annotations annotations = new Annotations(Keyvals.Kind.COMMUNICATOR, "");
  private @Nullable Topology topology;

  public Communicator(LocalRank owner, Engine engine, Channel channel, ErrorPolicy errhandler) {
    super(owner, engine, errhandler);
    this.channel = channel;
    local = new Team(channel.local(), channel.rank());
    boolean inter = channel.remote() != channel.local();
    remote = inter ? new Team(channel.remote(), -1) : local;
    everybody = inter ? union(engine, local, channel.remote()) : local;
  }

  /** Two groups as one, that with the lower first member first. */
  public static Team union(Engine engine, Team own, RankMap others) {
    return engine.precedes(own.ranks().process(0), others.process(0))
        ? new Team(own.ranks().followedBy(others), own.me())
        : new Team(others.followedBy(own.ranks()), others.size() + own.me());
  }

  public int rank() {
    return local.me();
  }

  public int size() {
    return local.size();
  }

  public boolean isInter() {
    return remote != local;
  }

  /** Whether its members are of several jobs, and so number each other differently. */
  public boolean spansJobs() {
    return everybody.ranks().hasForeign();
  }

  public Annotations annotations() {
    return annotations;
  }

  /** Gives a new duplicate what its parent had when the duplication began. */
  public void inherit(Annotations copied, @Nullable Topology shared) {
    annotations = copied;
    topology = shared;
  }

  public @Nullable Topology topology() {
    return topology;
  }

  public void setTopology(Topology topology) {
    this.topology = topology;
  }

  public void setName(String name) {
    annotations.setName(name);
    channel.setName(annotations.name());
  }

  public @Nullable Object attribute(int key) {
    return switch (key) {
      case Constants.TAG_UB -> Integer.MAX_VALUE;
      case Constants.HOST -> Constants.PROC_NULL;
      case Constants.IO -> Constants.ANY_SOURCE;
      case Constants.WTIME_IS_GLOBAL -> false;
      case Constants.APPNUM -> owner.origin.appNumber();
      case Constants.LASTUSEDCODE -> ErrorClass.ERR_LASTCODE;
      case Constants.UNIVERSE_SIZE -> owner.world.size();
      default -> annotations.get(this, key);
    };
  }

  public <T extends Topology> T topology(Class<T> kind, String needed) {
    if (!kind.isInstance(topology)) {
      throw fail(
          ErrorClass.ERR_TOPOLOGY,
          this + " has no " + needed + " topology; use a communicator that was created with one");
    }
    return kind.cast(topology);
  }

  public int compareWith(Communicator other) {
    if (other == this) {
      return Constants.IDENT;
    }
    int groups =
        Math.max(
            Groups.compare(local.ranks(), other.local.ranks()),
            Groups.compare(remote.ranks(), other.remote.ranks()));
    return groups == Constants.IDENT ? Constants.CONGRUENT : groups;
  }

  public void checkTag(int tag) {
    if (tag < 0) {
      throw fail(ErrorClass.ERR_TAG, "the tag is " + tag + " but must be 0 or more");
    }
  }

  /** Tells a checking tool of a collective call that runs its own schedules on the channel. */
  public void noteCollective(String call) {
    Checks checks = owner.checks;
    if (checks != null) {
      checks.entering(this, channel.collectivesStarted(), new CollectiveLedger.Call(call));
    }
  }

  /** A transfer for a message of the program's, whose primitive a checking tool compares. */
  public Transfer transfer(TypeMap type, boolean receives) {
    Transfer transfer = engine.transfer();
    if (owner.checks != null) {
      owner.checks.compareTypes(transfer, type, receives);
    }
    return transfer;
  }

  /** An empty collective, to add steps to. */
  public Collective collective(String call) {
    return owner.collectives.take().begin(this, call);
  }

  public void free() {
    owner.closed(this);
  }

  @Override
  public String toString() {
    return channel.toString();
  }
}
