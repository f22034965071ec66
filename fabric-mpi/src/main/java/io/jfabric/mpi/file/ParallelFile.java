package io.jfabric.mpi.file;

import io.jfabric.mpi.engine.Channel;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Failure;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One rank's side of a file that the ranks of a channel have opened together. A collective call
 * throws on all ranks or on none.
 */
final class ParallelFile {
  private final Members members;
  private final Storage storage;
  private final SharedState shared;
  private final Set<Mode> modes;
  private final FilePointers pointers;
  private final DataAccess data;

  private ParallelFile(
      Engine engine,
      Members members,
      Storage storage,
      SharedState shared,
      Set<Mode> modes,
      long position) {
    this.members = members;
    this.storage = storage;
    this.shared = shared;
    this.modes = modes;
    pointers =
        new FilePointers(members, shared, storage, modes.contains(Mode.SEQUENTIAL), position);
    data = new DataAccess(engine, members, shared, pointers, new FileIo(storage), modes);
  }

  /**
   * Opens a file. Collective.
   *
   * @param channel one that nothing else uses
   * @param modeBits a combination of MPI's {@code MODE} constants
   */
  static ParallelFile open(
      Engine engine, Channel channel, String call, @Nullable String name, int modeBits)
      throws FileException {
    Members members = new Members(engine, channel);
    members.requireSame(call, "the access mode", modeBits);
    Set<Mode> modes = Mode.parse(modeBits);
    members.onAll(call, () -> Storage.pathOf(name));
    List<Storage> opened = new ArrayList<>();
    try {
      long position =
          members.onRoot(
              call,
              () -> {
                opened.add(Storage.open(Storage.pathOf(name), modes, true));
                return modes.contains(Mode.APPEND) ? opened.getFirst().size() : 0;
              });
      members.onAll(
          call,
          () -> {
            if (opened.isEmpty()) {
              opened.add(Storage.open(Storage.pathOf(name), modes, false));
            }
          });
      SharedState shared = SharedState.create(engine, channel, members, call, position);
      return new ParallelFile(engine, members, opened.getFirst(), shared, modes, position);
    } catch (FileException e) {
      for (Storage storage : opened) {
        storage.close();
      }
      throw e;
    }
  }

  /** Deletes a file, on this rank alone. */
  static void delete(@Nullable String name) throws FileException {
    Storage.delete(Storage.pathOf(name));
  }

  FilePointers pointers() {
    return pointers;
  }

  DataAccess data() {
    return data;
  }

  long size() throws FileException {
    return storage.size();
  }

  /** Truncates or extends the file. Collective. */
  void setSize(String call, long bytes) throws FileException {
    resize(call, bytes, () -> storage.setSize(bytes));
  }

  /** Gives the first bytes of the file their space. Collective. */
  void preallocate(String call, long bytes) throws FileException {
    resize(call, bytes, () -> allocate(bytes));
  }

  // The name may be another file's by now, so it is opened again only if this descriptor cannot
  // read.
  private void allocate(long bytes) throws FileException {
    if (!modes.contains(Mode.WRONLY)) {
      FileIo.preallocate(storage, bytes);
      return;
    }
    Storage readable = Storage.open(storage.path(), EnumSet.of(Mode.RDWR), false);
    try {
      FileIo.preallocate(readable, bytes);
    } finally {
      readable.close();
    }
  }

  private void resize(String call, long bytes, FileTask.Work work) throws FileException {
    data.awaitCollectives();
    members.requireSame(call, "the size", bytes);
    data.requireWritable();
    pointers.requireRandomAccess();
    if (bytes < 0) {
      throw new FileException(
          Failure.Kind.ARGUMENT, "the size is " + bytes + " but must be 0 or more");
    }
    onRoot(call, work);
  }

  /** Returns once all ranks' writes are on the device. Collective. */
  void sync(String call) throws FileException {
    data.awaitCollectives();
    members.onAll(call, modes.contains(Mode.RDONLY) ? () -> {} : storage::force);
  }

  /** Closes the file, even if it throws. Collective. */
  void close(String call) throws FileException {
    data.awaitCollectives();
    try {
      members.onAll(call, storage::close);
    } finally {
      shared.close();
    }
    if (modes.contains(Mode.DELETE_ON_CLOSE)) {
      onRoot(call, () -> Storage.delete(storage.path()));
    }
  }

  /** Closes this rank's side of a file that the program has left open at its end. */
  void closeAlone() throws FileException {
    shared.close();
    storage.close();
    if (modes.contains(Mode.DELETE_ON_CLOSE) && members.isRoot()) {
      Storage.delete(storage.path());
    }
  }

  private void onRoot(String call, FileTask.Work work) throws FileException {
    members.onAll(call, members.isRoot() ? work : () -> {});
  }
}
