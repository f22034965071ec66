package io.jfabric.mpi.comm;

import io.jfabric.mpi.engine.TagLayout;
import io.jfabric.mpi.engine.Transfer;

/** The standard's constants that the engine knows, with Open MPI's values. */
public final class Constants {
  // Thread levels.
  public static final int THREAD_MULTIPLE = 3;

  // Ranks, tags and results that stand for something else.
  public static final int ANY_SOURCE = TagLayout.ANY;
  public static final int ANY_TAG = TagLayout.ANY;
  public static final int PROC_NULL = Transfer.NOBODY;
  public static final int ROOT = -4;
  public static final int UNDEFINED = -32766;

  // Topologies.
  public static final int CART = 1;
  public static final int GRAPH = 2;
  public static final int DIST_GRAPH = 3;

  // Results of comparisons.
  public static final int IDENT = 0;
  public static final int CONGRUENT = 1;
  public static final int SIMILAR = 2;
  public static final int UNEQUAL = 3;

  // Attribute keys.
  public static final int TAG_UB = 0;
  public static final int HOST = 1;
  public static final int IO = 2;
  public static final int WTIME_IS_GLOBAL = 3;
  public static final int APPNUM = 4;
  public static final int LASTUSEDCODE = 5;
  public static final int UNIVERSE_SIZE = 6;
  public static final int WIN_BASE = 7;
  public static final int WIN_SIZE = 8;
  public static final int WIN_DISP_UNIT = 9;

  // Limits.
  public static final int MAX_OBJECT_NAME = 64;

  // Assertions and locks of windows.
  public static final int MODE_NOCHECK = 1;
  public static final int MODE_NOPRECEDE = 2;
  public static final int MODE_NOPUT = 4;
  public static final int MODE_NOSTORE = 8;
  public static final int MODE_NOSUCCEED = 16;
  public static final int LOCK_EXCLUSIVE = 1;
  public static final int LOCK_SHARED = 2;

  /** Splits a communicator by host. */
  public static final int TYPE_SHARED = 0;

  public static final int DISPLACEMENT_CURRENT = -54278278;
  public static final int SEEK_SET = 600;
  public static final int SEEK_CUR = 602;
  public static final int SEEK_END = 604;

  private Constants() {}
}
