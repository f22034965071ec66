package io.jfabric.mpj;

import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.comm.ErrorClass;

/** Translates the ranks and tags that MPJ Express numbers otherwise than the engine. */
public final class Codes {
  public static final int UNDEFINED = -1;
  public static final int ANY = -2;
  public static final int PROC_NULL = -3;

  private static final int NEGATIVE_TAGS = 1 << 16;

  /** The engine has no negative tags, so those travel as the ones just below this. */
  private static final int FOLD = 0x6000_0000;

  /** All tags from 0 up to this work. */
  public static final int TAG_UB = FOLD - NEGATIVE_TAGS - 1;

  private Codes() {}

  public static int engineRank(Communicator on, int rank) {
    return switch (rank) {
      case ANY -> Constants.ANY_SOURCE;
      case PROC_NULL -> Constants.PROC_NULL;
      default -> {
        on.checkRank(rank, on.remote.size(), ErrorClass.ERR_RANK);
        yield rank;
      }
    };
  }

  /** A rank or an index as the program is to see it. */
  public static int programRank(int rank) {
    return switch (rank) {
      case Constants.ANY_SOURCE -> ANY;
      case Constants.PROC_NULL -> PROC_NULL;
      case Constants.UNDEFINED -> UNDEFINED;
      default -> rank;
    };
  }

  public static int engineTag(Communicator on, int tag) {
    if (tag < -NEGATIVE_TAGS || isFolded(tag)) {
      throw on.fail(
          ErrorClass.ERR_TAG,
          "the tag is " + tag + "; give one from " + -NEGATIVE_TAGS + " to " + TAG_UB);
    }
    if (tag == ANY) {
      return Constants.ANY_TAG;
    }
    return tag < 0 ? FOLD + tag : tag;
  }

  /** {@link #engineTag} where there can be no wildcard. */
  public static int sendTag(Communicator on, int tag) {
    if (tag == ANY) {
      throw on.fail(
          ErrorClass.ERR_TAG,
          "the tag is "
              + ANY
              + ", which is ANY_TAG and only for receives and probes; give another");
    }
    return engineTag(on, tag);
  }

  public static int programTag(int tag) {
    if (tag == Constants.ANY_TAG) {
      return ANY;
    }
    return isFolded(tag) ? tag - FOLD : tag;
  }

  private static boolean isFolded(int tag) {
    return tag > TAG_UB && tag < FOLD;
  }
}
