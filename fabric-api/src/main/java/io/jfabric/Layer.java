package io.jfabric;

/**
 * What a library such as MPI tells the tools about its use of a domain. Any thread may ask, perhaps
 * under the domain's lock, so an answer must take no lock and must not call the fabric.
 *
 * @see DomainTools#describeLayer
 */
public interface Layer {
  /** Whose message a tag marks. */
  enum Origin {
    /** One that the program sent. */
    PROGRAM,
    /** A step of a collective. */
    COLLECTIVE,
    /** Any other of the library's own. */
    LIBRARY
  }

  /** Whose message has this tag. */
  Origin originOf(long tag);

  /** A tag in the program's terms, such as {@code "tag 7, MPI_COMM_WORLD"}. */
  String describeTag(long tag);

  /**
   * Whether only the ranks of this job can end the domain's waits, and an interrupt cannot. Without
   * this promise, a wait that another process could end is never taken for a deadlock.
   */
  boolean isConfinedToJob();

  /**
   * The calling thread's stack, in which a checking tool finds the program's line. Taking one costs
   * more than a post, so a library may give the same one for all the posts of one call.
   */
  default Throwable callStack() {
    return new Throwable();
  }
}
