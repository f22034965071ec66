package io.jfabric.mpi.file;

import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Failure;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** The reads and writes of one rank's open file. Thread-safe. */
final class DataAccess {
  private final Engine engine;
  private final Members members;
  private final SharedState shared;
  private final FilePointers pointers;
  private final FileIo io;
  private final Set<Mode> modes;
  private final Queue<FileTask> collectives = new ConcurrentLinkedQueue<>();
  private volatile Aggregation aggregation = Aggregation.DEFAULT;
  private volatile boolean atomic;

  DataAccess(
      Engine engine,
      Members members,
      SharedState shared,
      FilePointers pointers,
      FileIo io,
      Set<Mode> modes) {
    this.engine = engine;
    this.members = members;
    this.shared = shared;
    this.pointers = pointers;
    this.io = io;
    this.modes = modes;
  }

  void applyHints(Map<String, String> hints) {
    aggregation = aggregation.with(hints);
  }

  boolean isAtomic() {
    return atomic;
  }

  /** Collective. */
  void setAtomic(String call, boolean wanted) throws FileException {
    awaitCollectives();
    members.requireSame(call, "the atomicity (0 false, 1 true)", wanted ? 1 : 0);
    atomic = wanted;
  }

  /** Reads or writes on this rank alone. The task is done when this returns. */
  FileTask independent(DataCall call, Items items) {
    FileTask task = members.task(call.name());
    try {
      check(call);
      transfer(task, call, bind(task, call, pointers.claim(call, items.bytes()), items));
    } catch (FileException e) {
      task.refuse(e.failure());
    }
    return task.endAlone();
  }

  /**
   * Starts a collective read or write, which ends in an error on all ranks or on none. At the
   * shared pointer it first waits for the other ranks.
   *
   * @param refusal what is wrong with this rank's arguments, if the caller has found anything
   */
  FileTask collective(DataCall call, Items items, @Nullable Failure refusal) {
    FileTask task = members.task(call.name());
    Access access = new Access(call.writes(), pointers.layout(), 0, task.payload(), TypeMap.BYTE);
    if (refusal != null) {
      task.refuse(refusal);
    }
    try {
      check(call);
    } catch (FileException e) {
      task.refuse(e.failure());
    }
    try {
      Items accepted = task.refusal() == null ? items : Items.NONE;
      long position =
          call.positioning() == Positioning.SHARED
              ? pointers.claimInRankOrder(call.name(), accepted.bytes())
              : pointers.claim(call, accepted.bytes());
      access = bind(task, call, position, accepted);
    } catch (FileException e) {
      task.refuse(e.failure());
    }
    if (atomic) {
      transfer(task, call, access);
      task.addErrorAgreement();
    } else {
      CollectiveAccess.add(task, engine.scratch(), io, access, aggregation);
    }
    collectives.removeIf(FileTask::isOver);
    collectives.add(task);
    return task.startCollective();
  }

  /** Waits for the collective accesses that are under way. */
  void awaitCollectives() {
    for (FileTask task = collectives.poll(); task != null; task = collectives.poll()) {
      engine.progress().awaitCondition(task::isOver, task.name());
    }
  }

  void requireWritable() throws FileException {
    if (modes.contains(Mode.RDONLY)) {
      throw new FileException(
          Failure.Kind.READ_ONLY,
          "the file was opened with MODE_RDONLY; use MODE_RDWR to change it");
    }
  }

  private void check(DataCall call) throws FileException {
    if (call.writes()) {
      requireWritable();
    } else if (modes.contains(Mode.WRONLY)) {
      throw new FileException(
          Failure.Kind.ACCESS_DENIED,
          "the file was opened with MODE_WRONLY; use MODE_RDWR to read it");
    }
  }

  private Access bind(FileTask task, DataCall call, long position, Items items)
      throws FileException {
    FileLayout layout = pointers.layout();
    layout.checkReach(position, items.bytes());
    if (call.writes() && layout.isEmpty() && items.bytes() > 0) {
      throw new FileException(
          Failure.Kind.DATATYPE,
          "the view's filetype is empty, so it has no room for " + items.bytes() + " bytes");
    }
    // A read is loaded too: it may end early, and must then leave the other items as they are.
    Payload data = task.payload().bind(items.buffer(), 0, items.count(), items.type()).load();
    if (!call.writes()) {
      task.storeAtEnd(data);
    } else if (layout.representation().swapsBytes()) {
      data.detach();
      layout.representation().convert(data, items.type(), data.bytes());
    }
    return new Access(call.writes(), layout, position, data, items.type());
  }

  private void transfer(FileTask task, DataCall call, Access access) {
    FileTask.Work move =
        () -> {
          long bytes = access.writes() ? access.bytes() : access.bytesWithin(io.size());
          io.transfer(access, bytes);
          task.transferred(access, bytes);
        };
    task.attempt(atomic ? () -> shared.exclusively(call.name(), () -> task.attempt(move)) : move);
  }
}
