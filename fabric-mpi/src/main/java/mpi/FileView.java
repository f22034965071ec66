package mpi;

/** The arguments of {@link File#setView}, as {@link File#getView} gives them. Immutable. */
public final class FileView {
  private final long disp;
  private final Datatype etype;
  private final Datatype filetype;
  private final String datarep;

  /**
   * Describes a view, without checking it or setting it on a file.
   *
   * @param disp where the view starts, in bytes of the file
   */
  public FileView(long disp, Datatype etype, Datatype filetype, String datarep) {
    this.disp = disp;
    this.etype = etype;
    this.filetype = filetype;
    this.datarep = datarep;
  }

  /** Returns where the view starts, in bytes of the file. */
  public long getDisp() {
    return disp;
  }

  /** Returns the elementary datatype, which offsets in the view count. */
  public Datatype getEType() {
    return etype;
  }

  /** Returns the pattern of visible data that repeats through the file. */
  public Datatype getFileType() {
    return filetype;
  }

  /** Returns the name of the data representation, such as {@code native}. */
  public String getDataRep() {
    return datarep;
  }
}
