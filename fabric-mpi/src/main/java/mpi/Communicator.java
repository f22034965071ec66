package mpi;

import io.jfabric.mpi.collective.Team;
import io.jfabric.mpi.engine.Channel;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.RankMap;
import org.jspecify.annotations.Nullable;

/** One rank's side of a communicator, for which a {@link Comm} is the handle. */
final class Communicator extends ErrorScope {
  final Channel channel;

  /** This rank's group. */
  final Team local;

  /** The group that ranks in calls refer to: the local one, unless this is an intercommunicator. */
  final Team remote;

  /** Both groups, in an order that they agree on. */
  final Team everybody;

  Annotations annotations = new Annotations(Keyvals.Kind.COMMUNICATOR, "");
  @Nullable Topology topology;
  private @Nullable ShortAllReduce shortAllReduce;

  Communicator(LocalRank owner, Engine engine, Channel channel, Errhandler errhandler) {
    super(owner, engine, errhandler);
    this.channel = channel;
    local = new Team(channel.local(), channel.rank());
    boolean inter = channel.remote() != channel.local();
    remote = inter ? new Team(channel.remote(), -1) : local;
    everybody = inter ? union(local, channel.remote()) : local;
  }

  /** Two groups as one, that with the lower first member first. */
  static Team union(Team own, RankMap others) {
    return own.ranks().worldRank(0) < others.worldRank(0)
        ? new Team(own.ranks().followedBy(others), own.me())
        : new Team(others.followedBy(own.ranks()), others.size() + own.me());
  }

  int rank() {
    return local.me();
  }

  int size() {
    return local.size();
  }

  boolean isInter() {
    return remote != local;
  }

  void setName(String name) {
    annotations.setName(name);
    channel.setName(annotations.name());
  }

  @Nullable Object attribute(int key) throws MPIException {
    return switch (key) {
      case MPI.TAG_UB -> Integer.MAX_VALUE;
      case MPI.HOST -> MPI.PROC_NULL;
      case MPI.IO -> MPI.ANY_SOURCE;
      case MPI.WTIME_IS_GLOBAL, MPI.APPNUM -> 0;
      case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
      case MPI.UNIVERSE_SIZE -> owner.world.size();
      default -> annotations.get(this, key);
    };
  }

  <T extends Topology> T topology(Class<T> kind, String needed) throws MPIException {
    if (!kind.isInstance(topology)) {
      throw fail(MPI.ERR_TOPOLOGY, this + " has no " + needed + " topology");
    }
    return kind.cast(topology);
  }

  int compareWith(Communicator other) {
    if (other == this) {
      return MPI.IDENT;
    }
    int groups =
        Math.max(
            Group.compare(local.ranks(), other.local.ranks()),
            Group.compare(remote.ranks(), other.remote.ranks()));
    return groups == MPI.IDENT ? MPI.CONGRUENT : groups;
  }

  void checkTag(int tag) throws MPIException {
    if (tag < 0) {
      throw fail(MPI.ERR_TAG, "the tag is " + tag + " but must be 0 or more");
    }
  }

  /** An empty collective, to add steps to. */
  Collective collective(String call) {
    return owner.collectives.take().begin(this, call);
  }

  /** A blocking allreduce. A null send buffer means that the input is in the receive buffer. */
  void allReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    if (shortAllReduce == null && !isInter() && size() > 1 && !engine.isObserved()) {
      shortAllReduce = new ShortAllReduce(this);
    }
    if (shortAllReduce == null || !shortAllReduce.tryRun(sendbuf, recvbuf, count, type, op)) {
      ReductionCalls.allReduce(collective("MPI_Allreduce"), sendbuf, recvbuf, count, type, op)
          .run();
    }
  }

  void free() {
    owner.closed(this);
  }

  @Override
  public String toString() {
    return channel.toString();
  }
}
