package mpi;

import io.jfabric.mpi.engine.RankMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A rank's place among its neighbours. Immutable; nobody changes the arrays. */
sealed interface Topology permits CartesianTopology, GraphTopology, DistributedTopology {
  /** What {@link Comm#getTopology} gives. */
  int kind();

  /** Whom neighbourhood collectives receive from, in order; {@link MPI#PROC_NULL} for nobody. */
  int[] sources();

  /** Whom they send to. */
  default int[] destinations() {
    return sources();
  }

  /** Makes the communicator of a topology, from the first so many ranks in their order. */
  static @Nullable Communicator over(
      Communicator parent,
      String call,
      Errors.Call<Integer> checkedSize,
      IntFunction<Topology> ofRank)
      throws MPIException {
    int size = AllOrNone.call(parent, call, checkedSize);
    RankMap members = parent.channel.local();
    if (size < members.size()) {
      members = RankMap.of(members.worldRanks().limit(size).toArray());
    }
    Communicator made = Derivations.create(parent, call, members);
    if (made != null) {
      made.topology = ofRank.apply(made.rank());
    }
    return made;
  }
}
