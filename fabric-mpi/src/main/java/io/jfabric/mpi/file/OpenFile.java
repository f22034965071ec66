package io.jfabric.mpi.file;

import io.jfabric.log.Loggers;
import io.jfabric.mpi.call.AllOrNone;
import io.jfabric.mpi.call.Derivations;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.ErrorPolicy;
import io.jfabric.mpi.comm.ErrorScope;
import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.comm.LocalRank;
import io.jfabric.mpi.comm.MpiError;
import io.jfabric.mpi.comm.RequestState;
import io.jfabric.mpi.comm.StatusState;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.engine.Failure;
import io.jfabric.mpi.engine.RankMap;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** The calls on a file: checks their arguments, and hands their errors to the file's handler. */
public final class OpenFile extends ErrorScope {
  private static final Logger LOG = Loggers.of(OpenFile.class);

  private interface Query {
    long run(String call) throws FileException;
  }

  private interface Command {
    void run(String call) throws FileException;
  }

  /** A split collective that has begun. */
  private record Split(String call, RequestState request) {}

  /** A duplicate of the file's communicator, whose errors are the file's. */
  private final Communicator communicator;

  private final ParallelFile file;
  private final int modeBits;
  private final Runnable closer = this::closeAtEnd;
  private @Nullable Split split;

  private OpenFile(Communicator communicator, ParallelFile file, int modeBits) {
    super(communicator.owner, communicator.engine, ErrorPolicy.RETURN);
    this.communicator = communicator;
    this.file = file;
    this.modeBits = modeBits;
  }

  /** Opens a file on all ranks or on none. Its errors are thrown, whatever the parent's handler. */
  public static OpenFile open(
      Communicator parent, @Nullable String name, int modeBits, Map<String, String> hints) {
    String call = "MPI_File_open";
    try (var _ = parent.engine.begin(call)) {
      if (parent.isInter()) {
        throw Errors.thrown(
            Errors.make(
                ErrorClass.ERR_COMM,
                "a file needs an intracommunicator; merge the groups first",
                null));
      }
      Communicator own = Derivations.dup(parent, call, Map.of());
      own.setErrhandler(ErrorPolicy.RETURN);
      own.setName("file " + name);
      OpenFile opened;
      try {
        opened =
            new OpenFile(
                own, ParallelFile.open(own.engine, own.channel, call, name, modeBits), modeBits);
      } catch (FileException e) {
        own.free();
        throw Errors.thrown(errorOf(call, e.failure()));
      }
      opened.applyHints(hints);
      own.owner.closers().add(opened.closer);
      own.owner.opened(own, "the file " + name + ", which was never closed");
      return opened;
    }
  }

  public static void delete(@Nullable String name) {
    LocalRank.current();
    try {
      ParallelFile.delete(name);
    } catch (FileException e) {
      throw Errors.thrown(errorOf("MPI_File_delete", e.failure()));
    }
  }

  /** Closes the file, even if it throws. */
  public void close() {
    owner.closers().remove(closer);
    try {
      runCollective("MPI_File_close", file::close);
    } finally {
      communicator.free();
    }
  }

  private void closeAtEnd() {
    try {
      file.closeAlone();
    } catch (FileException e) {
      LOG.warn("MPI_Finalize could not close {}: {}", this, e.getMessage());
    }
  }

  public RankMap group() {
    return communicator.channel.local();
  }

  public int modeBits() {
    return modeBits;
  }

  public void setErrorHandling(@Nullable ErrorPolicy policy) {
    setErrhandler(policy);
    communicator.setErrhandler(policy);
  }

  public void applyHints(Map<String, String> hints) {
    addInfo(hints);
    file.data().applyHints(hints);
  }

  public long size() {
    return query("MPI_File_get_size", _ -> file.size());
  }

  public void setSize(long bytes) {
    runCollective("MPI_File_set_size", call -> file.setSize(call, bytes));
  }

  public void preallocate(long bytes) {
    runCollective("MPI_File_preallocate", call -> file.preallocate(call, bytes));
  }

  public void sync() {
    runCollective("MPI_File_sync", file::sync);
  }

  public boolean isAtomic() {
    return file.data().isAtomic();
  }

  public void setAtomic(boolean atomic) {
    runCollective("MPI_File_set_atomicity", call -> file.data().setAtomic(call, atomic));
  }

  /** Returns the view's displacement. */
  public long setView(
      long displacement,
      DatatypeState etype,
      DatatypeState filetype,
      @Nullable String representation) {
    String name = "MPI_File_set_view";
    try (var _ = engine.begin(name)) {
      TypeMap[] types =
          AllOrNone.call(communicator, name, () -> new TypeMap[] {layout(etype), layout(filetype)});
      OptionalLong fixed =
          displacement == Constants.DISPLACEMENT_CURRENT
              ? OptionalLong.empty()
              : OptionalLong.of(displacement);
      return query(
          name, call -> file.pointers().setView(call, fixed, types[0], types[1], representation));
    }
  }

  /** In the units of {@link DatatypeState#getExtent}. */
  public int typeExtent(DatatypeState type) {
    if (type.isNull()) {
      throw fail(ErrorClass.ERR_TYPE, "the datatype is null or has been freed");
    }
    return type.inUnits(file.pointers().extentOf(DatatypeState.layoutOf(type)));
  }

  public long byteOffset(long etypes) {
    return query("MPI_File_get_byte_offset", _ -> file.pointers().byteOffsetOf(etypes));
  }

  public long position() {
    return file.pointers().individualOffset();
  }

  public long sharedPosition() {
    return query("MPI_File_get_position_shared", file.pointers()::sharedOffset);
  }

  public void seek(long etypes, int whence) {
    FilePointers.Whence origin = whenceOf(whence);
    run("MPI_File_seek", _ -> file.pointers().seek(etypes, origin));
  }

  public void seekShared(long etypes, int whence) {
    String name = "MPI_File_seek_shared";
    try (var _ = engine.begin(name)) {
      FilePointers.Whence origin = AllOrNone.call(communicator, name, () -> whenceOf(whence));
      run(name, call -> file.pointers().seekShared(call, etypes, origin));
    }
  }

  private FilePointers.Whence whenceOf(int whence) {
    return switch (whence) {
      case Constants.SEEK_SET -> FilePointers.Whence.START;
      case Constants.SEEK_CUR -> FilePointers.Whence.CURRENT;
      case Constants.SEEK_END -> FilePointers.Whence.END;
      default ->
          throw fail(
              ErrorClass.ERR_ARG,
              "whence is " + whence + " but must be SEEK_SET, SEEK_CUR or SEEK_END");
    };
  }

  /** Reads or writes, and waits for the end. */
  public StatusState access(DataCall call, @Nullable Object buffer, int count, DatatypeState type) {
    engine.enter(call.name(), bytesOf(count, type));
    try {
      StatusState status = new StatusState();
      complete(launch(call, buffer, count, type), status);
      return status;
    } finally {
      engine.exit();
    }
  }

  /** Starts a read or write. This rank's own mistakes are raised at once. */
  public RequestState start(DataCall call, @Nullable Object buffer, int count, DatatypeState type) {
    engine.enter(call.name(), bytesOf(count, type));
    try {
      FileTask task = launch(call, buffer, count, type);
      Failure refusal = task.refusal();
      if (refusal != null) {
        // The task goes on, to tell the other ranks. Abandoning it would report the error again.
        throw raise(errorOf(task, refusal));
      }
      return RequestState.of(this, task);
    } finally {
      engine.exit();
    }
  }

  /** Begins a split collective. */
  public void begin(DataCall call, @Nullable Object buffer, int count, DatatypeState type) {
    if (split != null) {
      throw fail(
          ErrorClass.ERR_REQUEST,
          call.name() + " on " + this + " must follow the end of " + split.call);
    }
    split = new Split(call.name(), start(call, buffer, count, type));
  }

  /** Ends the split collective that a call has begun. */
  public StatusState end(String beginning) {
    Split begun = split;
    if (begun == null || !begun.call.equals(beginning)) {
      throw fail(ErrorClass.ERR_REQUEST, "there is no " + beginning + " on " + this + " to end");
    }
    split = null;
    return begun.request.waitStatus();
  }

  private FileTask launch(DataCall call, @Nullable Object buffer, int count, DatatypeState type) {
    if (!call.collective()) {
      return file.data().independent(call, itemsOf(call, buffer, count, type));
    }
    communicator.noteCollective(call.name());
    Items[] items = {Items.NONE};
    MpiError error = Errors.errorOf(() -> items[0] = itemsOf(call, buffer, count, type));
    return file.data().collective(call, items[0], error == null ? null : Errors.failureOf(error));
  }

  private Items itemsOf(DataCall call, @Nullable Object buffer, int count, DatatypeState type) {
    TypeMap layout = layout(type);
    return new Items(view(buffer, 0, count, layout, !call.writes()), count, layout);
  }

  private void runCollective(String call, Command command) {
    try (var _ = engine.begin(call)) {
      communicator.noteCollective(call);
      run(call, command);
    }
  }

  private void run(String name, Command command) {
    query(
        name,
        call -> {
          command.run(call);
          return 0;
        });
  }

  private long query(String call, Query query) {
    try {
      return query.run(call);
    } catch (FileException e) {
      throw raise(errorOf(call + "(" + this + ")", e.failure()));
    }
  }

  @Override
  public String toString() {
    return communicator.toString();
  }

  private static long bytesOf(int count, @Nullable DatatypeState type) {
    TypeMap layout = type == null ? null : type.committedLayout();
    return layout == null ? 0 : Math.max(0, count) * layout.size();
  }
}
