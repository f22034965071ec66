package mpi;

import static mpi.Datatype.typeOf;

import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.file.DataCall;
import io.jfabric.mpi.file.OpenFile;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * A file that the ranks of a communicator read and write together. Each rank sees it through a
 * view, which is all its bytes until {@link #setView}. Offsets and positions count the view's
 * etypes; sizes and displacements count bytes.
 *
 * {@snippet :
 * File file = new File(world, "ranks.bin", MPI.MODE_CREATE | MPI.MODE_WRONLY);
 * file.setView(0, MPI.INT, MPI.INT, "external32");
 * file.writeAtAll(world.getRank(), new int[] {world.getRank()}, 1, MPI.INT);
 * file.close();
 * }
 *
 * <p>Errors are thrown unless {@link #setErrhandler} says otherwise, and a collective call fails on
 * all ranks or on none. Every call takes any buffer; its form on {@link Buffer} is the same call.
 * Threads and buffers are as for a {@link Comm}. A file has one split collective at a time.
 */
@SuppressWarnings("AvoidCommonTypeNames") // The bindings name it so.
public final class File {
  private @Nullable OpenFile state;
  private FileView view = new FileView(0, MPI.BYTE, MPI.BYTE, "native");

  /** Opens a file with no hints. */
  public File(Comm comm, String filename, int amode) throws MPIException {
    this(comm, filename, amode, MPI.INFO_NULL);
  }

  /**
   * Opens a file on all ranks of an intracommunicator ({@code MPI_File_open}).
   *
   * @param comm the ranks, which must all call
   * @param filename a path at which every rank finds the same file
   * @param amode the same on all ranks: one of {@link MPI#MODE_RDONLY}, {@link MPI#MODE_WRONLY} and
   *     {@link MPI#MODE_RDWR}, with any of the other modes of files
   * @param info hints, as for {@link #setInfo}
   * @throws MPIException on all ranks if any cannot open it, whatever the communicator's handler
   */
  public File(Comm comm, String filename, int amode, Info info) throws MPIException {
    state = OpenFile.open(Comm.stateOf(comm), filename, amode, Info.entriesOf(info));
  }

  /** Deletes a file, on this rank alone ({@code MPI_File_delete}). */
  public static void delete(String filename) throws MPIException {
    OpenFile.delete(filename);
  }

  /** {@link #delete(String)}; no hint has an effect. */
  public static void delete(String filename, Info info) throws MPIException {
    delete(filename);
  }

  /**
   * Closes the file on all ranks, even if it throws. Their writes are then visible to all, but only
   * {@link #sync} puts them on the device.
   */
  public void close() throws MPIException {
    OpenFile open = state();
    state = null;
    open.close();
  }

  /** Returns once all ranks' writes are on the device. Collective. */
  public void sync() throws MPIException {
    state().sync();
  }

  /** The size in bytes. */
  public long getSize() throws MPIException {
    return state().size();
  }

  /** Truncates the file, or extends it with zeros. Collective. */
  public void setSize(long size) throws MPIException {
    state().setSize(size);
  }

  /**
   * Gives the first so many bytes their space on the device, and keeps their values. Collective.
   */
  public void preallocate(long size) throws MPIException {
    state().preallocate(size);
  }

  /** The ranks that opened the file. */
  public Group getGroup() throws MPIException {
    return new Group(state().group());
  }

  /** The access mode that the file was opened with. */
  public int getAMode() throws MPIException {
    return state().modeBits();
  }

  /** Adds hints. {@code cb_buffer_size} and {@code cb_nodes} tune collective reads and writes. */
  public void setInfo(Info info) throws MPIException {
    state().applyHints(Info.entriesOf(info));
  }

  /** A copy of the hints. */
  public Info getInfo() throws MPIException {
    return new Info(state().hints());
  }

  /** Sets the view with no hints. */
  public void setView(long disp, Datatype etype, Datatype filetype, String datarep)
      throws MPIException {
    setView(disp, etype, filetype, datarep, MPI.INFO_NULL);
  }

  /**
   * Chooses what this rank sees of the file, and puts both file pointers at the start of that.
   * Collective.
   *
   * @param disp where the view starts, in bytes, or {@link MPI#DISPLACEMENT_CURRENT}
   * @param etype what offsets count; of one size on all ranks
   * @param filetype the visible etypes, which repeat at its extent; it may be freed afterwards
   * @param datarep {@code native}, {@code internal} or {@code external32}; the same on all ranks
   * @param info hints, as for {@link #setInfo}
   * @throws MPIException on all ranks if any rank's argument is wrong; the old view then stays
   */
  public void setView(long disp, Datatype etype, Datatype filetype, String datarep, Info info)
      throws MPIException {
    long start = state().setView(disp, typeOf(etype), typeOf(filetype), datarep);
    view = new FileView(start, etype, filetype, datarep);
    setInfo(info);
  }

  /** The view, with the very datatypes that {@link #setView} was given. */
  public FileView getView() {
    return view;
  }

  /** The extent of a datatype in the file, in the units of {@link Datatype#getExtent}. */
  public int getTypeExtent(Datatype type) throws MPIException {
    return state().typeExtent(typeOf(type));
  }

  /** The byte of the file at which an offset of the view lies. */
  public long getByteOffset(long offset) throws MPIException {
    return state().byteOffset(offset);
  }

  /**
   * Moves this rank's pointer from {@link MPI#SEEK_SET}, {@link MPI#SEEK_CUR} or {@link
   * MPI#SEEK_END}.
   */
  public void seek(long offset, int whence) throws MPIException {
    state().seek(offset, whence);
  }

  /** This rank's file pointer. */
  public long getPosition() throws MPIException {
    return state().position();
  }

  /** {@link #seek} for the shared file pointer. Collective. */
  public void seekShared(long offset, int whence) throws MPIException {
    state().seekShared(offset, whence);
  }

  /** The shared file pointer. */
  public long getPositionShared() throws MPIException {
    return state().sharedPosition();
  }

  /** Chooses whether each read and write is atomic among the file's ranks. Collective. */
  public void setAtomicity(boolean atomicity) throws MPIException {
    state().setAtomic(atomicity);
  }

  /** Whether reads and writes are atomic; at first they are not. */
  public boolean getAtomicity() throws MPIException {
    return state().isAtomic();
  }

  /** Chooses what errors do here; a new file throws them. */
  public void setErrhandler(Errhandler errhandler) throws MPIException {
    state().setErrorHandling(Errhandler.policyOf(errhandler));
  }

  /** What errors do here. */
  public Errhandler getErrhandler() throws MPIException {
    return Errhandler.of(state().errhandler());
  }

  /** Aborts the job, unless the handler is {@link MPI#ERRORS_RETURN}. */
  public void callErrhandler(int errorCode) throws MPIException {
    state().callErrhandler(errorCode);
  }

  /** Reads at this rank's file pointer ({@code MPI_File_read}). */
  public Status read(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return access(DataCall.read("MPI_File_read"), buf, count, type);
  }

  /** {@link #read} with a request. */
  public Request iRead(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return start(DataCall.read("MPI_File_iread"), buf, count, type);
  }

  /** {@link #read} with a request. */
  public Request iRead(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iRead((Object) buf, count, type);
  }

  /**
   * Reads at an offset, and moves no pointer ({@code MPI_File_read_at}).
   *
   * @param offset where to start, in etypes of the view
   * @param buf an array of primitives, an NIO buffer or a {@code MemorySegment}, from its start
   * @param count the number of items
   * @param type the layout of an item in the buffer
   * @return a status that counts the items read, which are fewer at the end of the file
   * @throws MPIException if an argument is wrong, the access mode forbids it, or the system fails
   *     it
   */
  public Status readAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return access(DataCall.read("MPI_File_read_at").at(offset), buf, count, type);
  }

  /** {@link #readAt} with a request. */
  public Request iReadAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return start(DataCall.read("MPI_File_iread_at").at(offset), buf, count, type);
  }

  /** {@link #readAt} with a request. */
  public Request iReadAt(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iReadAt(offset, (Object) buf, count, type);
  }

  /** Reads at the shared file pointer ({@code MPI_File_read_shared}). */
  public Status readShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return access(DataCall.read("MPI_File_read_shared").shared(), buf, count, type);
  }

  /** {@link #readShared} with a request. */
  public Request iReadShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return start(DataCall.read("MPI_File_iread_shared").shared(), buf, count, type);
  }

  /** {@link #readShared} with a request. */
  public Request iReadShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iReadShared((Object) buf, count, type);
  }

  /** Reads at this rank's file pointer, with all ranks ({@code MPI_File_read_all}). */
  public Status readAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return access(DataCall.read("MPI_File_read_all").all(), buf, count, type);
  }

  /** {@link #readAll} with a request. */
  public Request iReadAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return start(DataCall.read("MPI_File_iread_all").all(), buf, count, type);
  }

  /** {@link #readAll} with a request. */
  public Request iReadAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iReadAll((Object) buf, count, type);
  }

  /** Begins {@link #readAll} as a split collective. */
  public void readAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    state().begin(DataCall.read("MPI_File_read_all_begin").all(), buf, count, typeOf(type));
  }

  /** Ends {@link #readAllBegin}. */
  public Status readAllEnd(@Nullable Object buf) throws MPIException {
    return new Status(state().end("MPI_File_read_all_begin"));
  }

  /** Reads at an offset, with all ranks ({@code MPI_File_read_at_all}). */
  public Status readAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return access(DataCall.read("MPI_File_read_at_all").at(offset).all(), buf, count, type);
  }

  /** {@link #readAtAll} with a request. */
  public Request iReadAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return start(DataCall.read("MPI_File_iread_at_all").at(offset).all(), buf, count, type);
  }

  /** {@link #readAtAll} with a request. */
  public Request iReadAtAll(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iReadAtAll(offset, (Object) buf, count, type);
  }

  /** Begins {@link #readAtAll} as a split collective. */
  public void readAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    state()
        .begin(
            DataCall.read("MPI_File_read_at_all_begin").at(offset).all(), buf, count, typeOf(type));
  }

  /** Ends {@link #readAtAllBegin}. */
  public Status readAtAllEnd(@Nullable Object buf) throws MPIException {
    return new Status(state().end("MPI_File_read_at_all_begin"));
  }

  /**
   * Reads at the shared file pointer, with all ranks in their order ({@code
   * MPI_File_read_ordered}).
   */
  public Status readOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return access(DataCall.read("MPI_File_read_ordered").shared().all(), buf, count, type);
  }

  /** Begins {@link #readOrdered} as a split collective. */
  public void readOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    state()
        .begin(
            DataCall.read("MPI_File_read_ordered_begin").shared().all(), buf, count, typeOf(type));
  }

  /** Ends {@link #readOrderedBegin}. */
  public Status readOrderedEnd(@Nullable Object buf) throws MPIException {
    return new Status(state().end("MPI_File_read_ordered_begin"));
  }

  /** Writes at this rank's file pointer ({@code MPI_File_write}). */
  public Status write(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return access(DataCall.write("MPI_File_write"), buf, count, type);
  }

  /** {@link #write} with a request. */
  public Request iWrite(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return start(DataCall.write("MPI_File_iwrite"), buf, count, type);
  }

  /** {@link #write} with a request. */
  public Request iWrite(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iWrite((Object) buf, count, type);
  }

  /**
   * Writes at an offset, and moves no pointer ({@code MPI_File_write_at}).
   *
   * @param offset where to start, in etypes of the view
   * @param buf an array of primitives, an NIO buffer or a {@code MemorySegment}, from its start
   * @param count the number of items
   * @param type the layout of an item in the buffer
   * @return a status that counts the items written
   * @throws MPIException if an argument is wrong, the access mode forbids it, or the system fails
   *     it
   */
  public Status writeAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return access(DataCall.write("MPI_File_write_at").at(offset), buf, count, type);
  }

  /** {@link #writeAt} with a request. */
  public Request iWriteAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return start(DataCall.write("MPI_File_iwrite_at").at(offset), buf, count, type);
  }

  /** {@link #writeAt} with a request. */
  public Request iWriteAt(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iWriteAt(offset, (Object) buf, count, type);
  }

  /** Writes at the shared file pointer ({@code MPI_File_write_shared}). */
  public Status writeShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return access(DataCall.write("MPI_File_write_shared").shared(), buf, count, type);
  }

  /** {@link #writeShared} with a request. */
  public Request iWriteShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return start(DataCall.write("MPI_File_iwrite_shared").shared(), buf, count, type);
  }

  /** {@link #writeShared} with a request. */
  public Request iWriteShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iWriteShared((Object) buf, count, type);
  }

  /** Writes at this rank's file pointer, with all ranks ({@code MPI_File_write_all}). */
  public Status writeAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return access(DataCall.write("MPI_File_write_all").all(), buf, count, type);
  }

  /** {@link #writeAll} with a request. */
  public Request iWriteAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return start(DataCall.write("MPI_File_iwrite_all").all(), buf, count, type);
  }

  /** {@link #writeAll} with a request. */
  public Request iWriteAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iWriteAll((Object) buf, count, type);
  }

  /** Begins {@link #writeAll} as a split collective. */
  public void writeAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    state().begin(DataCall.write("MPI_File_write_all_begin").all(), buf, count, typeOf(type));
  }

  /** Ends {@link #writeAllBegin}. */
  public Status writeAllEnd(@Nullable Object buf) throws MPIException {
    return new Status(state().end("MPI_File_write_all_begin"));
  }

  /** Writes at an offset, with all ranks ({@code MPI_File_write_at_all}). */
  public Status writeAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return access(DataCall.write("MPI_File_write_at_all").at(offset).all(), buf, count, type);
  }

  /** {@link #writeAtAll} with a request. */
  public Request iWriteAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return start(DataCall.write("MPI_File_iwrite_at_all").at(offset).all(), buf, count, type);
  }

  /** {@link #writeAtAll} with a request. */
  public Request iWriteAtAll(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iWriteAtAll(offset, (Object) buf, count, type);
  }

  /** Begins {@link #writeAtAll} as a split collective. */
  public void writeAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    state()
        .begin(
            DataCall.write("MPI_File_write_at_all_begin").at(offset).all(),
            buf,
            count,
            typeOf(type));
  }

  /** Ends {@link #writeAtAllBegin}. */
  public Status writeAtAllEnd(@Nullable Object buf) throws MPIException {
    return new Status(state().end("MPI_File_write_at_all_begin"));
  }

  /**
   * Writes at the shared file pointer, with all ranks in their order ({@code
   * MPI_File_write_ordered}).
   */
  public Status writeOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return access(DataCall.write("MPI_File_write_ordered").shared().all(), buf, count, type);
  }

  /** Begins {@link #writeOrdered} as a split collective. */
  public void writeOrderedBegin(@Nullable Object buf, int count, Datatype type)
      throws MPIException {
    state()
        .begin(
            DataCall.write("MPI_File_write_ordered_begin").shared().all(),
            buf,
            count,
            typeOf(type));
  }

  /** Ends {@link #writeOrderedBegin}. */
  public Status writeOrderedEnd(@Nullable Object buf) throws MPIException {
    return new Status(state().end("MPI_File_write_ordered_begin"));
  }

  private Status access(DataCall call, @Nullable Object buf, int count, Datatype type) {
    return new Status(state().access(call, buf, count, typeOf(type)));
  }

  private Request start(DataCall call, @Nullable Object buf, int count, Datatype type) {
    return new Request(state().start(call, buf, count, typeOf(type)));
  }

  private OpenFile state() {
    if (state == null) {
      throw Errors.thrown(Errors.make(MPI.ERR_FILE, "the file has been closed", null));
    }
    state.owner.checkRunning();
    return state;
  }
}
