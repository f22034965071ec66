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

  /**
   * Opens a file on all ranks of an intracommunicator, with no hints ({@code MPI_File_open}).
   *
   * @param comm the ranks, which must all call
   * @param filename a path at which every rank finds the same file
   * @param amode the same on all ranks: one of {@link MPI#MODE_RDONLY}, {@link MPI#MODE_WRONLY} and
   *     {@link MPI#MODE_RDWR}, with any of the other modes of files
   * @throws MPIException on all ranks if any cannot open it, whatever the communicator's handler
   */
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

  /**
   * Deletes a file ({@code MPI_File_delete}). One rank calls; it is not collective.
   *
   * @throws MPIException with {@link MPI#ERR_NO_SUCH_FILE} if there is no such file
   */
  public static void delete(String filename) throws MPIException {
    OpenFile.delete(filename);
  }

  /**
   * Deletes a file ({@code MPI_File_delete}). One rank calls; it is not collective.
   *
   * @param info has no effect
   * @throws MPIException with {@link MPI#ERR_NO_SUCH_FILE} if there is no such file
   */
  public static void delete(String filename, Info info) throws MPIException {
    delete(filename);
  }

  /**
   * Closes this file on all ranks, even if the call throws ({@code MPI_File_close}). Collective.
   * Their writes are then visible to all, but only {@link #sync} puts them on the device.
   */
  public void close() throws MPIException {
    OpenFile open = state();
    state = null;
    open.close();
  }

  /** Returns once all ranks' writes are on the device ({@code MPI_File_sync}). Collective. */
  public void sync() throws MPIException {
    state().sync();
  }

  /** Returns the file's size in bytes ({@code MPI_File_get_size}). */
  public long getSize() throws MPIException {
    return state().size();
  }

  /**
   * Truncates the file, or extends it with zeros ({@code MPI_File_set_size}). Collective.
   *
   * @param size in bytes, the same on all ranks
   */
  public void setSize(long size) throws MPIException {
    state().setSize(size);
  }

  /**
   * Gives the start of the file its space on the device, and keeps the data that is there ({@code
   * MPI_File_preallocate}). Collective.
   *
   * @param size in bytes, the same on all ranks
   */
  public void preallocate(long size) throws MPIException {
    state().preallocate(size);
  }

  /** Returns the group of the ranks that opened this file ({@code MPI_File_get_group}). */
  public Group getGroup() throws MPIException {
    return new Group(state().group());
  }

  /** Returns the access mode that this file was opened with ({@code MPI_File_get_amode}). */
  public int getAMode() throws MPIException {
    return state().modeBits();
  }

  /**
   * Adds hints to this file ({@code MPI_File_set_info}). {@code cb_buffer_size} and {@code
   * cb_nodes} tune collective reads and writes; other hints have no effect.
   */
  public void setInfo(Info info) throws MPIException {
    state().applyHints(Info.entriesOf(info));
  }

  /** Returns a copy of this file's hints ({@code MPI_File_get_info}). */
  public Info getInfo() throws MPIException {
    return new Info(state().hints());
  }

  /**
   * Chooses what this rank sees of the file, and puts both file pointers at the start of that
   * ({@code MPI_File_set_view}). Collective.
   *
   * @param disp where the view starts, in bytes; or {@link MPI#DISPLACEMENT_CURRENT}, only for a
   *     file of {@link MPI#MODE_SEQUENTIAL}
   * @param etype what offsets count; of one size on all ranks
   * @param filetype the visible etypes, which repeat at its extent; it may be freed afterwards
   * @param datarep {@code native}, {@code internal} or {@code external32}; the same on all ranks
   * @throws MPIException on all ranks if any rank's argument is wrong; the old view then stays
   */
  public void setView(long disp, Datatype etype, Datatype filetype, String datarep)
      throws MPIException {
    setView(disp, etype, filetype, datarep, MPI.INFO_NULL);
  }

  /**
   * Chooses what this rank sees of the file, and puts both file pointers at the start of that
   * ({@code MPI_File_set_view}). Collective.
   *
   * @param disp where the view starts, in bytes; or {@link MPI#DISPLACEMENT_CURRENT}, only for a
   *     file of {@link MPI#MODE_SEQUENTIAL}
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

  /**
   * Returns this rank's view, with the very datatypes that {@link #setView} was given ({@code
   * MPI_File_get_view}). As in the bindings it cannot fail, and gives a closed file's last view.
   */
  public FileView getView() {
    return view;
  }

  /**
   * Returns a datatype's extent in this file's data representation ({@code
   * MPI_File_get_type_extent}).
   *
   * @return the extent, in the units of {@link Datatype#getExtent}
   */
  public int getTypeExtent(Datatype type) throws MPIException {
    return state().typeExtent(typeOf(type));
  }

  /**
   * Converts an offset in the view to bytes from the start of the file ({@code
   * MPI_File_get_byte_offset}).
   *
   * @param offset in etypes of the view
   */
  public long getByteOffset(long offset) throws MPIException {
    return state().byteOffset(offset);
  }

  /**
   * Moves this rank's file pointer ({@code MPI_File_seek}).
   *
   * @param offset in etypes of the view; may be negative
   * @param whence {@link MPI#SEEK_SET}, {@link MPI#SEEK_CUR} or {@link MPI#SEEK_END}
   */
  public void seek(long offset, int whence) throws MPIException {
    state().seek(offset, whence);
  }

  /** Returns this rank's file pointer, in etypes of the view ({@code MPI_File_get_position}). */
  public long getPosition() throws MPIException {
    return state().position();
  }

  /**
   * Moves the shared file pointer ({@code MPI_File_seek_shared}). Collective, with the same
   * arguments on all ranks.
   *
   * @param offset in etypes of the view; may be negative
   * @param whence {@link MPI#SEEK_SET}, {@link MPI#SEEK_CUR} or {@link MPI#SEEK_END}
   */
  public void seekShared(long offset, int whence) throws MPIException {
    state().seekShared(offset, whence);
  }

  /**
   * Returns the shared file pointer, in etypes of the view ({@code MPI_File_get_position_shared}).
   */
  public long getPositionShared() throws MPIException {
    return state().sharedPosition();
  }

  /**
   * Chooses whether each read and write is atomic among this file's ranks ({@code
   * MPI_File_set_atomicity}). Collective, with the same value on all ranks. Atomic accesses run one
   * at a time.
   */
  public void setAtomicity(boolean atomicity) throws MPIException {
    state().setAtomic(atomicity);
  }

  /**
   * Tells whether reads and writes are atomic; at first they are not ({@code
   * MPI_File_get_atomicity}).
   */
  public boolean getAtomicity() throws MPIException {
    return state().isAtomic();
  }

  /**
   * Chooses what the errors of calls on this file do ({@code MPI_File_set_errhandler}). A new file
   * throws them.
   *
   * @param errhandler {@link MPI#ERRORS_RETURN} to throw them; {@link MPI#ERRORS_ARE_FATAL} or
   *     {@link MPI#ERRORS_ABORT} to abort the job
   */
  public void setErrhandler(Errhandler errhandler) throws MPIException {
    state().setErrorHandling(Errhandler.policyOf(errhandler));
  }

  /** Returns this file's error handler ({@code MPI_File_get_errhandler}). */
  public Errhandler getErrhandler() throws MPIException {
    return Errhandler.of(state().errhandler());
  }

  /**
   * Calls this file's error handler ({@code MPI_File_call_errhandler}). Under {@link
   * MPI#ERRORS_RETURN} nothing happens; any other handler aborts the job.
   *
   * @param errorCode an error class, such as {@link MPI#ERR_OTHER}
   */
  public void callErrhandler(int errorCode) throws MPIException {
    state().callErrhandler(errorCode);
  }

  /**
   * Reads at this rank's file pointer ({@code MPI_File_read}). The pointer advances by the amount
   * asked for.
   *
   * @return a status that counts the items read, which are fewer at the end of the file
   */
  public Status read(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return access(DataCall.read("MPI_File_read"), buf, count, type);
  }

  /**
   * Reads at this rank's file pointer, and returns a request ({@code MPI_File_iread}). The pointer
   * advances by the amount asked for. The access is over when this call returns, but the request
   * must still be completed.
   */
  public Request iRead(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return start(DataCall.read("MPI_File_iread"), buf, count, type);
  }

  /**
   * Reads at this rank's file pointer, and returns a request ({@code MPI_File_iread}). The pointer
   * advances by the amount asked for. The access is over when this call returns, but the request
   * must still be completed.
   */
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

  /**
   * Reads at an offset, and returns a request ({@code MPI_File_iread_at}). No file pointer moves.
   * The access is over when this call returns, but the request must still be completed.
   *
   * @param offset where to start, in etypes of the view
   */
  public Request iReadAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return start(DataCall.read("MPI_File_iread_at").at(offset), buf, count, type);
  }

  /**
   * Reads at an offset, and returns a request ({@code MPI_File_iread_at}). No file pointer moves.
   * The access is over when this call returns, but the request must still be completed.
   *
   * @param offset where to start, in etypes of the view
   */
  public Request iReadAt(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iReadAt(offset, (Object) buf, count, type);
  }

  /**
   * Reads at the shared file pointer ({@code MPI_File_read_shared}). The pointer advances by the
   * amount asked for.
   *
   * @return a status that counts the items read, which are fewer at the end of the file
   */
  public Status readShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return access(DataCall.read("MPI_File_read_shared").shared(), buf, count, type);
  }

  /**
   * Reads at the shared file pointer, and returns a request ({@code MPI_File_iread_shared}). The
   * pointer advances by the amount asked for. The access is over when this call returns, but the
   * request must still be completed.
   */
  public Request iReadShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return start(DataCall.read("MPI_File_iread_shared").shared(), buf, count, type);
  }

  /**
   * Reads at the shared file pointer, and returns a request ({@code MPI_File_iread_shared}). The
   * pointer advances by the amount asked for. The access is over when this call returns, but the
   * request must still be completed.
   */
  public Request iReadShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iReadShared((Object) buf, count, type);
  }

  /**
   * Reads at this rank's file pointer, together with all ranks ({@code MPI_File_read_all}). The
   * pointer advances by the amount asked for.
   *
   * @return a status that counts the items read, which are fewer at the end of the file
   */
  public Status readAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return access(DataCall.read("MPI_File_read_all").all(), buf, count, type);
  }

  /**
   * Starts reading at this rank's file pointer, together with all ranks ({@code
   * MPI_File_iread_all}). The buffer must not be used until the request has completed.
   */
  public Request iReadAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return start(DataCall.read("MPI_File_iread_all").all(), buf, count, type);
  }

  /**
   * Starts reading at this rank's file pointer, together with all ranks ({@code
   * MPI_File_iread_all}). The buffer must not be used until the request has completed.
   */
  public Request iReadAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iReadAll((Object) buf, count, type);
  }

  /**
   * Begins a split collective read at this rank's file pointer ({@code MPI_File_read_all_begin}).
   * The buffer must not be used until {@link #readAllEnd}.
   *
   * @throws MPIException with {@link MPI#ERR_REQUEST} if another split collective on this file has
   *     not ended
   */
  public void readAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    state().begin(DataCall.read("MPI_File_read_all_begin").all(), buf, count, typeOf(type));
  }

  /**
   * Waits for the read that {@link #readAllBegin} began ({@code MPI_File_read_all_end}).
   *
   * @param buf not used; the buffer is the one given at the beginning
   * @return a status that counts the items read, which are fewer at the end of the file
   * @throws MPIException with {@link MPI#ERR_REQUEST} if no such read was begun
   */
  public Status readAllEnd(@Nullable Object buf) throws MPIException {
    return new Status(state().end("MPI_File_read_all_begin"));
  }

  /**
   * Reads at an offset, together with all ranks ({@code MPI_File_read_at_all}). No file pointer
   * moves.
   *
   * @param offset where to start, in etypes of the view
   * @return a status that counts the items read, which are fewer at the end of the file
   */
  public Status readAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return access(DataCall.read("MPI_File_read_at_all").at(offset).all(), buf, count, type);
  }

  /**
   * Starts reading at an offset, together with all ranks ({@code MPI_File_iread_at_all}). The
   * buffer must not be used until the request has completed.
   *
   * @param offset where to start, in etypes of the view
   */
  public Request iReadAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return start(DataCall.read("MPI_File_iread_at_all").at(offset).all(), buf, count, type);
  }

  /**
   * Starts reading at an offset, together with all ranks ({@code MPI_File_iread_at_all}). The
   * buffer must not be used until the request has completed.
   *
   * @param offset where to start, in etypes of the view
   */
  public Request iReadAtAll(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iReadAtAll(offset, (Object) buf, count, type);
  }

  /**
   * Begins a split collective read at an offset ({@code MPI_File_read_at_all_begin}). The buffer
   * must not be used until {@link #readAtAllEnd}.
   *
   * @param offset where to start, in etypes of the view
   * @throws MPIException with {@link MPI#ERR_REQUEST} if another split collective on this file has
   *     not ended
   */
  public void readAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    state()
        .begin(
            DataCall.read("MPI_File_read_at_all_begin").at(offset).all(), buf, count, typeOf(type));
  }

  /**
   * Waits for the read that {@link #readAtAllBegin} began ({@code MPI_File_read_at_all_end}).
   *
   * @param buf not used; the buffer is the one given at the beginning
   * @return a status that counts the items read, which are fewer at the end of the file
   * @throws MPIException with {@link MPI#ERR_REQUEST} if no such read was begun
   */
  public Status readAtAllEnd(@Nullable Object buf) throws MPIException {
    return new Status(state().end("MPI_File_read_at_all_begin"));
  }

  /**
   * Reads at the shared file pointer, together with all ranks and in rank order ({@code
   * MPI_File_read_ordered}). The pointer advances by the amounts that all ask for.
   *
   * @return a status that counts the items read, which are fewer at the end of the file
   */
  public Status readOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return access(DataCall.read("MPI_File_read_ordered").shared().all(), buf, count, type);
  }

  /**
   * Begins a split collective read at the shared file pointer, in rank order ({@code
   * MPI_File_read_ordered_begin}). It waits for the other ranks, to learn its offset. The buffer
   * must not be used until {@link #readOrderedEnd}.
   *
   * @throws MPIException with {@link MPI#ERR_REQUEST} if another split collective on this file has
   *     not ended
   */
  public void readOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    state()
        .begin(
            DataCall.read("MPI_File_read_ordered_begin").shared().all(), buf, count, typeOf(type));
  }

  /**
   * Waits for the read that {@link #readOrderedBegin} began ({@code MPI_File_read_ordered_end}).
   *
   * @param buf not used; the buffer is the one given at the beginning
   * @return a status that counts the items read, which are fewer at the end of the file
   * @throws MPIException with {@link MPI#ERR_REQUEST} if no such read was begun
   */
  public Status readOrderedEnd(@Nullable Object buf) throws MPIException {
    return new Status(state().end("MPI_File_read_ordered_begin"));
  }

  /**
   * Writes at this rank's file pointer ({@code MPI_File_write}). The pointer advances by the amount
   * asked for.
   *
   * @return a status that counts the items written
   */
  public Status write(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return access(DataCall.write("MPI_File_write"), buf, count, type);
  }

  /**
   * Writes at this rank's file pointer, and returns a request ({@code MPI_File_iwrite}). The
   * pointer advances by the amount asked for. The access is over when this call returns, but the
   * request must still be completed.
   */
  public Request iWrite(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return start(DataCall.write("MPI_File_iwrite"), buf, count, type);
  }

  /**
   * Writes at this rank's file pointer, and returns a request ({@code MPI_File_iwrite}). The
   * pointer advances by the amount asked for. The access is over when this call returns, but the
   * request must still be completed.
   */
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

  /**
   * Writes at an offset, and returns a request ({@code MPI_File_iwrite_at}). No file pointer moves.
   * The access is over when this call returns, but the request must still be completed.
   *
   * @param offset where to start, in etypes of the view
   */
  public Request iWriteAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return start(DataCall.write("MPI_File_iwrite_at").at(offset), buf, count, type);
  }

  /**
   * Writes at an offset, and returns a request ({@code MPI_File_iwrite_at}). No file pointer moves.
   * The access is over when this call returns, but the request must still be completed.
   *
   * @param offset where to start, in etypes of the view
   */
  public Request iWriteAt(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iWriteAt(offset, (Object) buf, count, type);
  }

  /**
   * Writes at the shared file pointer ({@code MPI_File_write_shared}). The pointer advances by the
   * amount asked for.
   *
   * @return a status that counts the items written
   */
  public Status writeShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return access(DataCall.write("MPI_File_write_shared").shared(), buf, count, type);
  }

  /**
   * Writes at the shared file pointer, and returns a request ({@code MPI_File_iwrite_shared}). The
   * pointer advances by the amount asked for. The access is over when this call returns, but the
   * request must still be completed.
   */
  public Request iWriteShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return start(DataCall.write("MPI_File_iwrite_shared").shared(), buf, count, type);
  }

  /**
   * Writes at the shared file pointer, and returns a request ({@code MPI_File_iwrite_shared}). The
   * pointer advances by the amount asked for. The access is over when this call returns, but the
   * request must still be completed.
   */
  public Request iWriteShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iWriteShared((Object) buf, count, type);
  }

  /**
   * Writes at this rank's file pointer, together with all ranks ({@code MPI_File_write_all}). The
   * pointer advances by the amount asked for.
   *
   * @return a status that counts the items written
   */
  public Status writeAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return access(DataCall.write("MPI_File_write_all").all(), buf, count, type);
  }

  /**
   * Starts writing at this rank's file pointer, together with all ranks ({@code
   * MPI_File_iwrite_all}). The buffer must not change until the request has completed.
   */
  public Request iWriteAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return start(DataCall.write("MPI_File_iwrite_all").all(), buf, count, type);
  }

  /**
   * Starts writing at this rank's file pointer, together with all ranks ({@code
   * MPI_File_iwrite_all}). The buffer must not change until the request has completed.
   */
  public Request iWriteAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iWriteAll((Object) buf, count, type);
  }

  /**
   * Begins a split collective write at this rank's file pointer ({@code MPI_File_write_all_begin}).
   * The buffer must not change until {@link #writeAllEnd}.
   *
   * @throws MPIException with {@link MPI#ERR_REQUEST} if another split collective on this file has
   *     not ended
   */
  public void writeAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    state().begin(DataCall.write("MPI_File_write_all_begin").all(), buf, count, typeOf(type));
  }

  /**
   * Waits for the write that {@link #writeAllBegin} began ({@code MPI_File_write_all_end}).
   *
   * @param buf not used; the buffer is the one given at the beginning
   * @return a status that counts the items written
   * @throws MPIException with {@link MPI#ERR_REQUEST} if no such write was begun
   */
  public Status writeAllEnd(@Nullable Object buf) throws MPIException {
    return new Status(state().end("MPI_File_write_all_begin"));
  }

  /**
   * Writes at an offset, together with all ranks ({@code MPI_File_write_at_all}). No file pointer
   * moves.
   *
   * @param offset where to start, in etypes of the view
   * @return a status that counts the items written
   */
  public Status writeAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return access(DataCall.write("MPI_File_write_at_all").at(offset).all(), buf, count, type);
  }

  /**
   * Starts writing at an offset, together with all ranks ({@code MPI_File_iwrite_at_all}). The
   * buffer must not change until the request has completed.
   *
   * @param offset where to start, in etypes of the view
   */
  public Request iWriteAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return start(DataCall.write("MPI_File_iwrite_at_all").at(offset).all(), buf, count, type);
  }

  /**
   * Starts writing at an offset, together with all ranks ({@code MPI_File_iwrite_at_all}). The
   * buffer must not change until the request has completed.
   *
   * @param offset where to start, in etypes of the view
   */
  public Request iWriteAtAll(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iWriteAtAll(offset, (Object) buf, count, type);
  }

  /**
   * Begins a split collective write at an offset ({@code MPI_File_write_at_all_begin}). The buffer
   * must not change until {@link #writeAtAllEnd}.
   *
   * @param offset where to start, in etypes of the view
   * @throws MPIException with {@link MPI#ERR_REQUEST} if another split collective on this file has
   *     not ended
   */
  public void writeAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    state()
        .begin(
            DataCall.write("MPI_File_write_at_all_begin").at(offset).all(),
            buf,
            count,
            typeOf(type));
  }

  /**
   * Waits for the write that {@link #writeAtAllBegin} began ({@code MPI_File_write_at_all_end}).
   *
   * @param buf not used; the buffer is the one given at the beginning
   * @return a status that counts the items written
   * @throws MPIException with {@link MPI#ERR_REQUEST} if no such write was begun
   */
  public Status writeAtAllEnd(@Nullable Object buf) throws MPIException {
    return new Status(state().end("MPI_File_write_at_all_begin"));
  }

  /**
   * Writes at the shared file pointer, together with all ranks and in rank order ({@code
   * MPI_File_write_ordered}). The pointer advances by the amounts that all ask for.
   *
   * @return a status that counts the items written
   */
  public Status writeOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return access(DataCall.write("MPI_File_write_ordered").shared().all(), buf, count, type);
  }

  /**
   * Begins a split collective write at the shared file pointer, in rank order ({@code
   * MPI_File_write_ordered_begin}). It waits for the other ranks, to learn its offset. The buffer
   * must not change until {@link #writeOrderedEnd}.
   *
   * @throws MPIException with {@link MPI#ERR_REQUEST} if another split collective on this file has
   *     not ended
   */
  public void writeOrderedBegin(@Nullable Object buf, int count, Datatype type)
      throws MPIException {
    state()
        .begin(
            DataCall.write("MPI_File_write_ordered_begin").shared().all(),
            buf,
            count,
            typeOf(type));
  }

  /**
   * Waits for the write that {@link #writeOrderedBegin} began ({@code MPI_File_write_ordered_end}).
   *
   * @param buf not used; the buffer is the one given at the beginning
   * @return a status that counts the items written
   * @throws MPIException with {@link MPI#ERR_REQUEST} if no such write was begun
   */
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
