package mpi;

/** The arguments of {@link File#setView}, as {@link File#getView} gives them. Immutable. */
public final class FileView {
  private final long disp;
  private final Datatype etype;
  private final Datatype filetype;
  private final String datarep;

  /** A description of a view, which is not checked. */
  public FileView(long disp, Datatype etype, Datatype filetype, String datarep) {
    this.disp = disp;
    this.etype = etype;
    this.filetype = filetype;
    this.datarep = datarep;
  }

  /** Where the view starts, in bytes of the file. */
  public long getDisp() {
    return disp;
  }

  /** What offsets in the view count. */
  public Datatype getEType() {
    return etype;
  }

  /** The pattern of visible data that repeats through the file. */
  public Datatype getFileType() {
    return filetype;
  }

  /** The name of the data representation. */
  public String getDataRep() {
    return datarep;
  }
}
