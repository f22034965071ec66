package io.jfabric.mpi.comm;

/** What an error does. The first two both end the job. */
public enum ErrorPolicy {
  FATAL,
  ABORT,
  RETURN
}
