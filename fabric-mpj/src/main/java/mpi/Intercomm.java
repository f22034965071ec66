package mpi;

import io.jfabric.mpi.call.Derivations;
import io.jfabric.mpi.comm.Communicator;
import java.util.function.Supplier;

/** A communicator between two groups, in which ranks in calls refer to the other group. */
public class Intercomm extends Comm {
  Intercomm(Supplier<Communicator> state) {
    super(state);
  }

  @Override
  public Object clone() {
    return new Intercomm(duplicate());
  }

  public int Remote_size() {
    return state().remote.size();
  }

  public Group Remote_group() {
    return new Group(state().channel.remote());
  }

  /** Both groups as one, in which a group that says {@code high} follows one that does not. */
  public Intracomm Merge(boolean high) {
    return new Intracomm(holding(Derivations.merge(state(), high)));
  }
}
