package io.jfabric.mpi.dynamic;

import io.jfabric.Job;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.LocalRank;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.spawn.Universe;
import java.util.HexFormat;

/** A rank's ports, names and children. It exists from their first use on. */
public final class DynamicProcesses {
  public final Ports ports;
  public final Names names;
  public final Children children;

  private DynamicProcesses(LocalRank rank) {
    Engine engine = rank.engine;
    Job job = engine.job();
    String family =
        rank.isSpawned()
            ? toldByParent(rank)[0]
            : HexFormat.of().toHexDigits(engine.otherJobs().contactOf(0).job());
    ports = new Ports(engine);
    names =
        new Names(
            job instanceof Universe own ? own.names() : new FolderNames(family, job.hostName()),
            engine.progress());
    children = new Children(engine, ports, family);
    rank.beforeFinalize =
        () -> {
          ports.closeAll();
          children.awaitAll();
          names.unpublishAll();
        };
  }

  public static DynamicProcesses of(LocalRank rank) {
    return rank.engine.job().local(DynamicProcesses.class, () -> new DynamicProcesses(rank));
  }

  /** The last part of a spawned rank's {@code Init}. */
  public static Communicator connectToParent(LocalRank rank) {
    Communicator parent = of(rank).ports.connect(rank.world, "MPI_Init", toldByParent(rank)[1], 0);
    parent.setName("MPI_COMM_PARENT");
    rank.closed(parent); // The program did not make it, and so need not free it.
    return parent;
  }

  /** The family and the port. */
  private static String[] toldByParent(LocalRank rank) {
    return rank.origin.parent().split(" ", 2);
  }
}
